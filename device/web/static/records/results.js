// Putting a past game's result right, and entering one that was played at another table.

import { live } from "../live.js";
import { ask, get, post } from "../pair/api.js";
import { h } from "../pair/dom.js";
import { hint } from "../parts.js";
import { formDialog, saveButton, toast } from "../popups.js";
import { games } from "../rules.js";
import { tickBox } from "../setup/form.js";
import { localDate, ordinal, today } from "../words.js";

const [FEWEST_PLAYERS, MOST_PLAYERS] = [2, 6];

/** A name and a place for each seat. `read` gives those that have a name. */
async function resultRows(seats) {
  const { people } = await get("/people");
  const rows = seats.map(({ name, place }, index) => ({
    name: h("input", {
      value: name, list: "people", dir: "auto", autocomplete: "off", "aria-label": `Player ${index + 1}`, placeholder: "Name",
      required: Boolean(name) || index < FEWEST_PLAYERS,
    }),
    place: h("select", { "aria-label": `Place of player ${index + 1}` }, !place && h("option", { value: "" }, "–"),
      seats.map((_, other) => h("option", { value: other + 1, selected: other + 1 === place }, ordinal(other + 1)))),
  }));
  return {
    content: [
      rows.map(({ name, place }) => h("div", { class: "result-row" }, name, place)),
      h("datalist", { id: "people" }, people.map(({ name }) => h("option", { value: name }))),
    ],
    read() {
      const filled = rows.filter(({ name }) => name.value.trim());
      const players = filled.map(({ name }) => name.value);
      const known = people.map(({ name }) => name).filter((name) => players.includes(name));
      return { players, known, places: filled.map(({ place }) => Number(place.value) || null) };
    },
  };
}

/** For a game that is entered by hand. */
const kindAndDate = (rules, date) => h("div", { class: "kind-and-date" },
  h("select", { name: "rules", "aria-label": "Game" }, games.map(({ name, title }) => h("option", { value: name, selected: name === rules }, title))),
  h("input", { type: "date", name: "date", "aria-label": "Date", value: date, max: date > today() ? date : today(), required: true }));

export async function putRight(game) {
  const [entered, date] = [game.source === "entered", localDate(game.started)];
  const before = { players: game.players.map(({ name }) => name), places: game.players.map((_, index) => game.places[index] ?? null) };
  const { content, read } = await resultRows(before.players.map((name, index) => ({ name, place: before.places[index] })));

  async function save(choice, fields) {
    const { players, known, places } = read();
    const changes = choice === "restore" ? { winners: null } : {
      ...(String(players) !== String(before.players) && { players, known }),
      // Whoever is given no place comes after all who are.
      ...(String(places) !== String(before.places) && { places: places.map((place) => place ?? places.length) }),
      ...(fields.struck.checked !== game.struck && { struck: fields.struck.checked }),
      ...(entered && fields.rules.value !== game.rules && { rules: fields.rules.value }),
      ...(entered && fields.date.value !== date && { date: fields.date.value }),
    };
    if (!Object.keys(changes).length) return;
    await ask("PATCH", `/games/${game.id}`, { ...changes, revision: game.revision });
    toast("The result is saved.");
  }
  await formDialog("Put the result right", [
    entered && kindAndDate(game.rules, date),
    hint("Who sat in each seat, and where they finished."), content,
    tickBox("Strike it out", { name: "struck", checked: game.struck }, "It stays in the list, and counts for nobody."),
    saveButton(),
    game.settled && !entered && h("button", { value: "restore", formnovalidate: true }, "Back to the referee's result"),
  ], save);
}

export async function enterGame() {
  const { content, read } = await resultRows(Array.from({ length: MOST_PLAYERS }, (_, index) => ({ place: index + 1 })));
  const key = `${Date.now()} ${Math.random()}`; // So that the game is entered once, however often the form is sent.
  await formDialog("Enter a game", [
    kindAndDate(live.state.rules, today()), content, saveButton("Enter it"),
  ], async (_, fields) => {
    await post("/games", { ...read(), rules: fields.rules.value, date: fields.date.value, key });
    toast("The game is entered.");
  });
}
