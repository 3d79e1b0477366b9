// Beginning an event, and changing who is in it and how it is played.

import { live } from "../live.js";
import { Refusal, ask, get, post } from "../pair/api.js";
import { h, show } from "../pair/dom.js";
import { avatar, colourOf, hint, icon, named } from "../parts.js";
import { confirmed, formDialog, saveButton } from "../popups.js";
import { games } from "../rules.js";
import { field } from "../setup/form.js";
import { counted } from "../words.js";

const USUAL_GAMES_EACH = 3;

const ticked = (box) => [...box.querySelectorAll(":checked")].map(({ value }) => value);
const choice = (value, checked, ...label) => h("label", { class: "button choice" }, label, h("input", { type: "checkbox", value, checked }));
const menu = (label, name, options, chosen) => h("label", { class: "field" }, label,
  h("select", { name }, options.map(([value, text]) => h("option", { value, selected: value === chosen }, text))));
const change = ({ id, revision }, changes) => ask("PATCH", `/club-events/${id}`, { revision, ...changes });

async function everyone() {
  const { people } = await get("/people");
  return people.filter(({ name }) => !colourOf({ name })); // A colour stands for a seat, and not for a person.
}

/** A tick for each of the `people`, and a way to add someone. `read` adds any name that is still in the field. */
function register(people, present) {
  const list = h("div", { class: "seats" }, people.map(({ name }) => choice(name, present.includes(name), named({ name }))));
  const [refusal, count] = [h("div", { class: "refusal", role: "alert" }), h("strong", {})];
  const newcomer = field("Someone new", { dir: "auto", onkeydown });
  const input = newcomer.querySelector("input");
  const changed = () => list.dispatchEvent(new Event("change", { bubbles: true }));

  function onkeydown(press) {
    if (press.key !== "Enter" || press.isComposing) return;
    press.preventDefault(); // It would send the form.
    tryAdding();
  }
  function tickAll(checked) {
    for (const box of list.querySelectorAll("input")) box.checked = checked;
    changed();
  }
  async function add() {
    const typed = input.value.trim();
    show(refusal);
    if (!typed) return;
    const listed = [...list.querySelectorAll("input")].find(({ value }) => value.toLowerCase() === typed.toLowerCase());
    if (listed) listed.checked = true;
    else {
      const { name } = await post("/people", { name: typed });
      list.append(choice(name, true, named({ name })));
    }
    input.value = "";
    changed();
  }
  const tryAdding = () => add().catch((error) => {
    if (!(error instanceof Refusal)) throw error;
    show(refusal, h("p", {}, icon("warning"), error.message));
    refusal.scrollIntoView({ block: "nearest" });
  });
  list.onchange = () => show(count, `${ticked(list).length} here`);
  changed();
  return {
    list,
    content: [
      h("div", { class: "row tick-all" }, count,
        h("button", { type: "button", onclick: () => tickAll(true) }, "All"), h("button", { type: "button", onclick: () => tickAll(false) }, "None")),
      list, h("div", { class: "with-button" }, newcomer, h("button", { type: "button", onclick: tryAdding }, "Add")), refusal,
    ],
    read: () => add().then(() => ticked(list)),
  };
}

const seatTicks = (chosen) => h("div", { class: "seat-ticks", role: "group", "aria-label": "Seats to use" }, live.state.seats.map((seat) =>
  choice(seat.seat, chosen.includes(seat.seat), avatar(seat), h("span", { class: "unseen" }, `Seat ${seat.seat}`))));

const nameField = (value) => field("Name", { name: "title", value, required: true, dir: "auto" });
const gamesEachMenu = (most, chosen) =>
  menu("Heats each", "each", Array.from({ length: most }, (_, index) => [index + 1, index + 1]), chosen);

export async function beginEvent(limits) {
  const people = await everyone();
  const usual = people.filter(({ away }) => !away).map(({ name }) => name);
  const who = register(people, usual.length > limits.people ? [] : usual);
  const joined = live.state.seats.filter((seat) => seat.joined);
  const seats = seatTicks((joined.length > 1 ? joined : live.state.seats).map(({ seat }) => seat));
  const [each, length] = [gamesEachMenu(limits.games_each, USUAL_GAMES_EACH), hint()];

  function sayLength() {
    const [here, size, heatsEach] = [ticked(who.list).length, ticked(seats).length, Number(each.querySelector("select").value)];
    show(length, here > 1 && size > 1 && `That makes ${counted(Math.max(heatsEach, Math.ceil(here * heatsEach / size)), "heat")} and a final.`);
  }
  sayLength();
  return formDialog("A new event", h("div", { class: "stack", onchange: sayLength },
    nameField("Club afternoon"),
    h("div", { class: "game-and-heats" }, menu("Game", "game", games.map(({ name, title }) => [name, title]), live.state.rules), each),
    h("strong", {}, "Seats to use"), seats, who.content, length, saveButton("Begin")),
  async (_, fields) => post("/club-events", {
    name: fields.title.value, game: fields.game.value, games_each: Number(fields.each.value),
    seats: ticked(seats).map(Number), present: await who.read(),
  }));
}

export async function changeWhoIsHere(event) {
  const who = register(await everyone(), event.table.filter(({ here }) => here).map(({ name }) => name));
  await formDialog("Who is here", [
    hint("A late arrival catches up on their heats. Someone who leaves keeps their points, and cannot be in the final."),
    who.content, saveButton(),
  ], async () => change(event, { present: await who.read() }));
}

export async function changeEvent(event, limits) {
  const seats = seatTicks(event.seats);
  const chosen = await formDialog("Change the event", [
    nameField(event.name),
    !event.over && [
      gamesEachMenu(limits.games_each, event.games_each), hint("Short of time? Choose fewer, and the final comes sooner."),
      h("strong", {}, "Seats to use"), seats,
    ],
    saveButton(),
    !event.final && h("button", { value: event.over ? "reopen" : "end", formnovalidate: true }, event.over ? "Carry it on" : "End it with no final"),
    h("button", { value: "delete", formnovalidate: true }, "Delete…"),
  ], async (action, { title, each }) => {
    const play = !event.over && { games_each: Number(each.value), seats: ticked(seats).map(Number) };
    if (action !== "delete") await change(event, action === "save" ? { name: title.value, ...play } : { ended: action === "end" });
  });
  if (chosen !== "delete" || !(await confirmed(`Delete ${event.name}?`, "Its sheet goes for good. Its games are kept.", "Delete it"))) return;
  await ask("DELETE", `/club-events/${event.id}`);
  location.hash = "#/event";
}
