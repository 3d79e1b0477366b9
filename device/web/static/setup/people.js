// The roster: each person's name, how it is said, and the help that they get.

import { Refusal, ask, askPatiently, post, put } from "../pair/api.js";
import { h, show } from "../pair/dom.js";
import { hint, icon, named, panel, shortened } from "../parts.js";
import { confirmed, dialog, formDialog, saveButton, toast } from "../popups.js";
import { ms } from "../words.js";
import { follow } from "../work.js";
import { field, numberField, tickBox } from "./form.js";
import { asWav } from "./recording.js";

const UNSAYABLE = "The speaker cannot read this name, and says the seat's colour. Spell it as it sounds, or add a recording.";
const address = ({ name }, part = "") => `/people${part}?${new URLSearchParams({ name })}`;

export const habits = ({ head_start_ms, needs_callout, away, sayable }) =>
  [head_start_ms > 0 && `${ms(head_start_ms)} head start`, !needs_callout && "one button", away && "away", sayable === false && "name not said"]
    .filter(Boolean).join(" · ");

const helpFields = ({ head_start_ms, needs_callout }) => [
  numberField("Head start, ms", { name: "head_start_ms", value: head_start_ms, min: 0, max: 2000 }, "Try 400 for a young child."),
  tickBox("One button is enough", { name: "slap_alone", checked: !needs_callout }, "Any one of their buttons makes a claim, with no callout."),
];
const readHelp = (fields) => ({ head_start_ms: fields.head_start_ms.valueAsNumber, needs_callout: !fields.slap_alone.checked });

/** Only what was changed is sent, so that another phone's change to another field is kept. */
const changed = (before, after) => Object.fromEntries(Object.entries(after).filter(([key, value]) => value !== before[key]));

/** For a seat that nobody in particular sits in. */
export const editSeat = (seat, own, changeSeats) => formDialog(`Seat ${seat}`,
  [helpFields(own), hint("These stay with the seat. Seat a person to have them go with that person."), saveButton()],
  (_, fields) => changeSeats({ [seat]: changed(own, readHelp(fields)) }));

function recordingRow(person) {
  const row = h("div", { class: "row" });
  const note = h("p", { class: "hint", role: "status" });
  const file = h("input", { type: "file", accept: "audio/*", hidden: true, "aria-label": "A recording of the name" });

  /** The status line is behind the dialog, so the outcome is shown here. */
  const attempt = (act, done) => async () => {
    try {
      draw((await act()).recorded ?? false);
      show(note, done);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      show(note, h("strong", {}, error.message));
    }
    file.value = "";
  };
  const draw = (recorded) => show(row,
    h("button", { type: "button", onclick: () => file.click() }, recorded ? "Another recording" : "Add a recording"),
    recorded && h("button", { type: "button", onclick: attempt(() => ask("DELETE", address(person, "/recording")), "The recording is removed.") }, "Remove it"),
    person.seat && h("button", { type: "button", onclick: () => post("/say-name", { seat: person.seat }) }, icon("sound"), "Say it"));
  file.onchange = attempt(async () => put(address(person, "/recording"), { audio: await asWav(file.files[0]) }), "The recording is saved.");
  draw(person.recorded);
  return [row, note, file];
}

async function merge(person, people) {
  const others = people.filter((other) => other !== person);
  const choice = await dialog(`Who is ${person.name} really?`, hint("Use this when one person has been entered twice."),
    h("div", { class: "seats" }, others.map((other, index) => h("button", { value: index, class: "choice" }, named(other)))));
  if (!choice) return;
  const pair = { name: person.name, into: others[choice].name };
  const { question } = await post("/merges", pair);
  if (!(await confirmed("Merge them?", question, "Merge"))) return;
  await post("/merges", { ...pair, confirm: true });
  toast(`${pair.name} is now ${pair.into}. You can undo that under People.`);
}

async function erase(person) {
  const consequence = "Their name, its sound and the pictures of their games are erased from the box, for good. The others keep their results.";
  if (!(await confirmed(`Remove ${person.name}?`, consequence, "Remove"))) return;
  follow("erase");
  await askPatiently("DELETE", address(person));
}

export async function editPerson(person, people) {
  function save(choice, fields) {
    const changes = changed(person, {
      name: fields.name.value, said_as: fields.said_as.value.trim() || null, away: fields.away.checked, ...readHelp(fields),
    });
    return choice === "save" && Object.keys(changes).length > 0 && ask("PATCH", address(person), changes);
  }
  const choice = await formDialog(person.name, [
    field("Name", { name: "name", value: person.name, required: true, dir: "auto" }),
    field("Said as", { name: "said_as", value: person.said_as, placeholder: "As it is spelt", dir: "auto" }, !person.sayable && UNSAYABLE),
    recordingRow(person), helpFields(person),
    tickBox("Away today", { name: "away", checked: person.away }, "Left out of who plays next."),
    saveButton(),
    h("div", { class: "pair-up" },
      h("button", { value: "merge", formnovalidate: true, disabled: people.length < 2 }, "Merge…"),
      h("button", { value: "erase", formnovalidate: true }, "Remove…")),
  ], save);
  if (choice === "merge") await merge(person, people);
  if (choice === "erase") await erase(person);
}

/** It stays open for the next name, since a club has many to enter. */
async function add(event) {
  event.preventDefault();
  const { name } = event.target.elements;
  const person = await post("/people", { name: name.value });
  name.value = "";
  toast(person.sayable ? `${person.name} is added.` : UNSAYABLE, person.sayable ? "tick" : "warning");
}

const unmerge = ({ id, name }) => formDialog("Undo the merge",
  [field("Their name", { name: "name", value: name, required: true, dir: "auto" }, "They get their own games back."), saveButton("Undo")],
  (_, fields) => post(`/merges/${id}/undo`, changed({ name }, { name: fields.name.value })));

export function peoplePanel({ people, merges }, redraw) {
  const [shown, showAll] = shortened(people, redraw);
  return panel("People",
    h("form", { class: "with-button", onsubmit: add },
      field("Add someone", { name: "name", required: true, dir: "auto", placeholder: "Name" }), h("button", { class: "primary" }, "Add")),
    h("ul", { class: "lines" }, shown.map((person) => h("li", {},
      h("button", { class: "person", onclick: () => editPerson(person, people) },
        h("span", { class: "two-lines" }, named(person), h("small", {}, habits(person))), icon("next"))))),
    showAll,
    merges.length > 0 && h("ul", { class: "lines" }, merges.map((its) => h("li", { class: "pairing" },
      h("div", {}, named(its), " was merged into ", named({ name: its.into })), h("button", { onclick: () => unmerge(its) }, "Undo")))));
}
