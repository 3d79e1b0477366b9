// Who sits where.

import { keepFresh, live, revisionsOf, watch } from "../live.js";
import { get } from "../pair/api.js";
import { h, patch } from "../pair/dom.js";
import { avatar, hint, icon, named, panel } from "../parts.js";
import { formDialog } from "../popups.js";
import { toggleSeat } from "../table/lobby.js";
import { field } from "./form.js";
import { editPerson, editSeat, habits, peoplePanel } from "./people.js";
import { changeSeats, offerHeadStarts, offerNext } from "./rota.js";

function choosePerson(seat, people) {
  const sitting = people.find((person) => person.seat === seat);

  function sit(choice, fields) {
    const person = people[choice];
    const name = choice === "new" ? fields.name.value : person?.name ?? null;
    // Somebody who is seated already changes places with whoever is here.
    const swap = person?.seat && { [person.seat]: { name: sitting?.name ?? null } };
    return changeSeats({ ...swap, [seat]: { name } }, [person, swap && sitting].filter(Boolean).map((one) => one.name));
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
      peoplePanel(roster, draw));
  }
  await keepFresh(signal, revisionsOf("settings", "records"), () => Promise.all([get("/settings"), get("/people")]), (latest) => {
    loaded = latest;
    draw();
  });
  watch(signal, draw);
  return screen;
}
