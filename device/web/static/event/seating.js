// Getting the called players to the table, from the event's screen or the table's.

import { keepFresh, live, watch } from "../live.js";
import { Refusal, get, post } from "../pair/api.js";
import { h, patch } from "../pair/dom.js";
import { icon } from "../parts.js";
import { listed } from "../words.js";
import { callTitle, isolated } from "./words.js";

/** For `keepFresh`. An event also says who goes in which seat, and what part the game on the table plays in it. */
export const eventNews = ({ revisions, game }) => [revisions.records, revisions.settings, game?.key];

export const betweenGames = ({ phase }) => phase === "lobby" || phase === "over";

function isSeated({ call, game }, { seats, rules, buttons_only }) {
  const joined = seats.filter((seat) => seat.joined);
  return (buttons_only || rules === game) && joined.length === call.players.length
    && call.players.every(({ name }) => joined.some((seat) => seat.name === name));
}

const seatButton = ({ call }) =>
  h("button", { class: "primary changes", onclick: () => post("/rota", { next: call.players.map(({ name }) => name) }) }, "Seat them");

/** Seats them, and then starts their game. */
export function nextStep(event, state) {
  if (!isSeated(event, state)) return seatButton(event);
  const seats = state.seats.filter(({ joined }) => joined).map(({ seat }) => seat);
  return h("button", { class: "primary changes", onclick: () => post("/start", { seats }) }, icon("play"), "Start");
}

/** For the table's screen. It is empty unless an event is on and no game is in play. */
export function eventStrip(signal) {
  const strip = h("div", { class: "event-strip" });
  let event = null;

  function draw() {
    patch(strip, event?.call && betweenGames(live.state) && [
      h("a", { href: "#/event" }, h("strong", {}, callTitle(event)), ": ", listed(event.call.players.map(({ name }) => isolated(name)))),
      !isSeated(event, live.state) && seatButton(event),
    ]);
  }
  // The table's screen must work even while the records cannot be read.
  const load = () => get("/club-events").catch((error) => (error instanceof Refusal ? { latest: null } : Promise.reject(error)));
  keepFresh(signal, eventNews, load, ({ latest }) => {
    event = latest;
    draw();
  });
  watch(signal, draw);
  return strip;
}
