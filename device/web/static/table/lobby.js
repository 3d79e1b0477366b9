// Between games: which game is next, who plays it, and the button that starts it.

import { live, mayChange } from "../live.js";
import { get, post, put } from "../pair/api.js";
import { h } from "../pair/dom.js";
import { avatar, icon, named, panel } from "../parts.js";
import { dialog } from "../popups.js";
import { games } from "../rules.js";
import { offerHeadStarts, offerNext } from "../setup/rota.js";

const FEWEST_PLAYERS = 2;
const joinedOf = (seats) => seats.filter(({ joined }) => joined).map(({ seat }) => seat);
let choosing = Promise.resolve();

/** Each tap waits for the one before and then asks who is in, so that quick taps do not undo each other. */
export function toggleSeat(seat) {
  choosing = choosing.catch(() => {}).then(async () => {
    const { seats } = await get("/state");
    await put("/seats", { seats: seats.filter((its) => its.joined !== (its.seat === seat)).map((its) => its.seat) });
  });
}

export function startButton({ seats }, label) {
  const joined = joinedOf(seats);
  return h("button", { class: "primary invitation", disabled: joined.length < FEWEST_PLAYERS, onclick: () => post("/start", { seats: joined }) },
    icon("play"), label);
}

export function gameChooser(chosen) {
  if (live.state.buttons_only) return null; // With no camera there is only one.
  const onchange = ({ target }) => put("/settings", { game: target.value });
  return h("label", { class: "inline-field" }, "Game",
    h("select", { onchange }, games.map(({ name, title }) => h("option", { value: name, selected: name === chosen }, title))));
}

/** After a game, without leaving its result. */
export async function changeNextGame() {
  const actions = { next: offerNext, even: offerHeadStarts, seats: () => (location.hash = "#/setup") };
  const choice = await dialog("The next game", gameChooser(live.state.rules),
    h("button", { value: "next" }, "Who plays next"), h("button", { value: "even" }, "Even up the table"),
    h("button", { value: "seats" }, "Choose the players"));
  await actions[choice]?.();
}

export function lobby({ seats, rules }) {
  return panel("Who plays",
    h("div", { class: "seats" }, seats.map((seat) =>
      h("button", { class: "choice", "aria-pressed": seat.joined, disabled: !mayChange(), onclick: () => toggleSeat(seat.seat) },
        avatar(seat), named(seat), seat.joined && icon("tick"))),
    mayChange() && h("a", { class: "button", href: "#/setup" }, icon("setup"), "Names")),
    mayChange() && gameChooser(rules));
}
