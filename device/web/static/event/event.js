// A club's event: who is playing, who is next, the points, and the champion. With no number, it is the latest one.

import { keepFresh, live, mayChange, watch } from "../live.js";
import { get } from "../pair/api.js";
import { h, patch } from "../pair/dom.js";
import { art, avatar, back, empty, gone, grid, hint, icon, named, panel } from "../parts.js";
import { longDay, printButton, sheet } from "../records/sheet.js";
import { wholeName } from "../records/whole-name.js";
import { rulesOf } from "../rules.js";
import { counted, listed, ordinal } from "../words.js";
import { beginEvent, changeEvent, changeWhoIsHere } from "./forms.js";
import { betweenGames, eventNews, nextStep } from "./seating.js";
import { SCORING, about, callTitle, isolated, tieNote } from "./words.js";

const ROWS_IN_A_COLUMN = 14; // As many as a TV has room for.
const INVITATION = "An event gives everyone who is here as many heats, keeps a points table, and ends with a final.";

const names = (list) => listed(list.map(isolated));
const seated = (players, figure) => h("ul", { class: "called" }, players.map((player) =>
  h("li", {}, avatar(player), wholeName(player.name), figure && h("strong", {}, figure(player)))));
const newEventButton = (limits) => h("button", { class: "primary changes", onclick: () => beginEvent(limits) }, icon("add"), "A new event");

function nowPlaying(event, { game }) {
  const title = event.on_table === "friendly" ? "A friendly game, for no points" : `Now playing: ${callTitle(event, event.on_table === "final").toLowerCase()}`;
  return panel(title, seated(game.players, ({ draw_cards, tally }) => draw_cards ?? tally),
    h("a", { class: "button changes", href: "#/" }, icon("table"), "The table"));
}

function next(event, state) {
  const { call } = event;
  if (!call) return panel("Next", h("p", {}, betweenGames(state) ? "It takes two: tick who is here." : "The heat is drawn after this game."));
  return panel(`Next: ${callTitle(event).toLowerCase()}`, seated(call.players),
    call.making_up.length > 0 && hint(`${names(call.making_up)} makes up the table, for no points.`),
    betweenGames(state) && nextStep(event, state));
}

function then({ call, then: players }) {
  return call && !call.final && h("p", { class: "panel then" }, h("strong", {}, "Then: "), players ? names(players) : "the final");
}

function champions({ champions: winners, final }) {
  const others = final.places.filter(({ place }) => place > 1);
  return h("section", { class: "panel stack champions" }, art("crown"), h("h2", {}, winners.length > 1 ? "Champions" : "Champion"),
    winners.map((name) => h("p", { class: "champion" }, wholeName(name))),
    h("ol", { class: "called" }, others.map(({ name, place }) => h("li", {}, h("span", {}, ordinal(place)), wholeName(name)))));
}

function stage(event, state) {
  if (event.final) return champions(event);
  if (event.over) return panel("No final", h("p", {}, `It was ended after ${counted(event.heats.length, "heat")}.`));
  const playing = event.on_table && state.game && !state.game.result;
  return [playing && nowPlaying(event, state), !(playing && event.on_table !== "friendly") && next(event, state), then(event)];
}

function points(event) {
  const row = ({ rank, name, here, finalist, scores, wins, points: total }) => [
    h("span", { class: "ranked" }, h("span", { class: ["token", finalist && "finalist"] }, event.heats.length ? rank : "–"),
      finalist && h("span", { class: "unseen" }, "finalist"), wholeName(name), !here && h("span", { class: "tag" }, "left")),
    scores.length, wins, h("strong", {}, total),
  ];
  const columns = Math.ceil(event.table.length / ROWS_IN_A_COLUMN);
  const tall = Math.ceil(event.table.length / columns);
  return h("section", { class: "panel stack points", "aria-label": "Points" },
    h("div", { class: "tables", style: { "--columns": columns } }, Array.from({ length: columns }, (_, column) =>
      grid(["Player", "Heats", "Wins", "Points"], event.table.slice(column * tall, (column + 1) * tall).map(row)))),
    event.tie && h("p", {}, tieNote(event)),
    hint(SCORING, !event.over && " Those with a yellow square would be in the final as things stand."));
}

function results({ heats, final }) {
  const line = (title, { game, places }) => h("li", {}, h("a", { href: `#/games/${game}` },
    h("div", {}, h("strong", {}, title), hint(places.map((player, index) => [index > 0 && ", ", `${ordinal(player.place)} `, named(player)]))), icon("next")));
  const lines = [...heats.map((heat, index) => line(`Heat ${index + 1}`, heat)), ...(final ? [line("The final", final)] : [])];
  return lines.length > 0 && panel("Results", h("ul", { class: "lines" }, lines.reverse()));
}

function otherEvents(events, shown) {
  const others = events.filter(({ id }) => id !== shown.id);
  return others.length > 0 && panel("Other events", h("ul", { class: "lines" }, others.map((event) =>
    h("li", {}, h("a", { href: `#/event/${event.id}` },
      h("div", {}, h("strong", {}, isolated(event.name)), hint(`${rulesOf(event.game).title} · ${longDay(event.day)}`)), icon("next"))))));
}

function eventSheet(event) {
  const heats = Array.from({ length: event.games_each }, (_, index) => index);
  const placed = ({ name, place }) => h("li", { class: place === 1 && "champion" },
    h("span", {}, place === 1 ? "Champion" : ordinal(place)), wholeName(name));
  return sheet({
    title: event.name,
    subtitle: about(event),
    top: event.final && h("ol", { class: "final" }, event.final.places.map(placed)),
    headings: [...heats.map((index) => `Game ${index + 1}`), "Wins", "Points"],
    rows: event.table.map(({ rank, name, here, finalist, scores, wins, points: total }) => ({
      rank: event.heats.length > 0 && rank, name, note: finalist && (event.final || event.call?.final) ? "final" : !here && "left",
      figures: [...heats.map((index) => scores[index]), wins, total],
    })),
    notes: [tieNote(event), SCORING],
  });
}

function eventPage({ event, events, latest, limits }, state) {
  if (!event) return empty("cheer", INVITATION, mayChange() && state.mode === "play" && newEventButton(limits));
  return [
    h("div", { class: ["event", event.table.length > ROWS_IN_A_COLUMN && "large"] },
      h("div", { class: "stack" },
        h("div", { class: "event-title" }, h("h2", {}, wholeName(event.name)), h("p", {}, about(event))),
        stage(event, state),
        h("div", { class: "row event-actions changes" },
          !event.over && h("button", { onclick: () => changeWhoIsHere(event) }, "Who is here"),
          h("button", { onclick: () => changeEvent(event, limits) }, "Change"), printButton(), latest.over && newEventButton(limits))),
      points(event)),
    h("div", { class: "columns" }, results(event), otherEvents(events, event)),
    eventSheet(event),
  ];
}

export async function eventScreen(signal, id) {
  const screen = h("div", { class: "stack" });
  let loaded = null;

  async function load() {
    const [all, chosen] = await Promise.all([get("/club-events"), id && get(`/club-events/${id}`)]);
    return { ...all, event: chosen ?? all.latest };
  }
  const draw = () => loaded && patch(screen, id && h("div", {}, back("#/event", "The latest event")), eventPage(loaded, live.state));
  await keepFresh(signal, eventNews, load, (latest) => {
    loaded = latest;
    draw();
  }, (error) => {
    loaded = null;
    patch(screen, gone(error, "#/event", "See the latest event"));
  });
  watch(signal, draw);
  return screen;
}
