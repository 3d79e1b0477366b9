// Who sits where, who plays next, and the head starts that would make the table even.

import { keepFresh, live, revisionsOf, watch } from "../live.js";
import { get, put } from "../pair/api.js";
import { h, patch } from "../pair/dom.js";
import { avatar, grid, hint, icon, named, panel } from "../parts.js";
import { formDialog, saveButton, toast } from "../popups.js";
import { toggleSeat } from "../table/lobby.js";
import { listed, ms } from "../words.js";
import { field } from "./form.js";
import { editPerson, editSeat, habits, peoplePanel } from "./people.js";

/** Changes the given seats, by number, and leaves the others as they are. */
const changeSeats = (changes) => put("/settings", { seats: live.state.seats.map(({ seat }) => changes[seat] ?? {}) });

/** The seats that are playing or, before two have joined, all of them. */
function seatQuery() {
  const joined = live.state.seats.filter((its) => its.joined);
  return new URLSearchParams(joined.length < 2 ? [] : joined.map(({ seat }) => ["seat", seat]));
}

function choosePerson(seat, people) {
  const sitting = people.find((person) => person.seat === seat);

  function sit(choice, fields) {
    const person = people[choice];
    const name = choice === "new" ? fields.name.value : person?.name ?? null;
    // Somebody who is seated already changes places with whoever is here.
    return changeSeats({ ...(person?.seat && { [person.seat]: { name: sitting?.name ?? null } }), [seat]: { name } });
  }
  return formDialog(`Who sits in seat ${seat}?`, [
    h("div", { class: "with-button" },
      field("Someone new", { name: "name", required: true, dir: "auto", autofocus: !people.length }),
      h("button", { value: "new", class: "primary" }, "Sit")),
    h("div", { class: "seats" }, people.map((person, index) =>
      h("button", { value: index, class: "choice", formnovalidate: true, "aria-pressed": person === sitting },
        person.seat && avatar({ seat: person.seat }), named(person)))),
    sitting && h("button", { value: "nobody", formnovalidate: true }, "Nobody in particular"),
  ], sit);
}

export async function offerNext() {
  const { next, waiting } = await get(`/rota?${seatQuery()}`);
  await formDialog("Who plays next", [
    h("ul", { class: "lines" }, next.map((its) => h("li", { class: "person" }, avatar({ seat: its.seat }), named(its)))),
    hint(waiting.length ? `Then: ${listed(waiting)}.` : "Nobody is waiting. Add people under Set-up, Players."),
    next.length > 0 && saveButton("Seat them"),
  ], () => {
    const moving = new Set(next.map(({ name }) => name));
    const vacated = live.state.seats.filter(({ name }) => moving.has(name)).map(({ seat }) => [seat, { name: null }]);
    return changeSeats(Object.fromEntries([...vacated, ...next.map(({ seat, name }) => [seat, { name }])]));
  });
}

async function offerHeadStarts() {
  const { seats } = await get(`/head-starts?${seatQuery()}`);
  const measured = seats.filter(({ suggested_ms }) => suggested_ms != null);
  await formDialog("Even up the table", [
    grid(["Player", "Reacts in", "Head start"], seats.map((its) => [named(its), ms(its.reaction_ms), ms(its.suggested_ms)])),
    hint("From each player's measured slaps.", measured.length < seats.length && " A dash means that they have made too few so far."),
    measured.length > 0 && saveButton("Use these head starts"),
  ], async () => {
    await changeSeats(Object.fromEntries(measured.map(({ seat, suggested_ms }) => [seat, { head_start_ms: suggested_ms }])));
    toast("Saved for the next game.");
  });
}

function seatRow(its, settings, people, { mode, phase }) {
  const { seat, name, joined } = its;
  const person = people.find((one) => one.seat === seat);
  const own = settings.seats[seat - 1];
  const open = mode === "play" && (phase === "lobby" || phase === "over");
  return h("li", { class: "seat-row" },
    h("button", { class: "choice plays", "aria-pressed": joined, "aria-label": `${name} plays`, disabled: !open, onclick: () => toggleSeat(seat) },
      joined && icon("tick")),
    h("button", { class: "choice", "aria-label": `Seat ${seat}: ${name}`, onclick: () => choosePerson(seat, people) },
      avatar(its), h("span", { class: "two-lines" }, named(its), h("small", {}, habits(own) || (!person && "Tap to choose who")))),
    h("button", { "aria-label": `Edit ${name}`, onclick: () => (person ? editPerson(person, people) : editSeat(seat, own, changeSeats)) }, icon("setup")));
}

export async function seatsScreen(signal) {
  const screen = h("div", { class: "columns" });
  let loaded;

  function draw() {
    const [settings, roster] = loaded;
    patch(screen,
      panel("Seats",
        h("ul", { class: "stack" }, live.state.seats.map((its) => seatRow(its, settings, roster.people, live.state))),
        hint("Tick who plays, or slap that seat's button. Changes hold from the next game."),
        h("div", { class: "pair-up" },
          h("button", { onclick: offerNext }, "Who plays next"), h("button", { onclick: offerHeadStarts }, "Even up the table"))),
      peoplePanel(roster));
  }
  await keepFresh(signal, revisionsOf("settings", "records"), () => Promise.all([get("/settings"), get("/people")]), (latest) => {
    loaded = latest;
    draw();
  });
  watch(signal, draw);
  return screen;
}
