// The list of decks, and which is played with.

import { live } from "../live.js";
import { h, patch } from "../pair/dom.js";
import { cardOf, hint, icon, named, panel } from "../parts.js";
import { rulesOf } from "../rules.js";
import { savesAs } from "../setup/form.js";
import { counted, listed } from "../words.js";
import { deckTags, followDecks, linkTo, picturesOf } from "./catalogue.js";
import { orLesson } from "./lesson.js";
import { teach } from "./teach.js";

function deckLine(deck, in_use) {
  const { name, games, faces } = deck;
  const choose = h("input", {
    type: "radio", name: "deck", value: name, checked: name === in_use, disabled: !games.includes(live.state.rules),
    "aria-label": `Play with ${name}`, "data-label": "The deck", ...savesAs(({ value }) => ({ deck: value })),
  });
  const facts = [counted(faces.length, "face"), games.length > 0 && `for ${listed(games.map((game) => rulesOf(game).title))}`];
  return h("li", { class: "deck-line", "data-key": name }, h("label", { class: "tick-box" }, choose),
    h("a", { href: linkTo(name) },
      h("span", { class: "fan" }, picturesOf(deck).slice(0, 2).map(({ url }) => cardOf({ picture: url }))),
      h("div", {}, named(deck), deckTags(deck), hint(facts.filter(Boolean).join(" "))), icon("next")));
}

export async function decksScreen(signal) {
  const screen = h("div", { class: "columns" });
  await followDecks(signal, (found) => patch(screen,
    panel("Your own cards", h("p", {}, "Show Slapref each card once, and it knows the deck."),
      h("button", { class: "primary", onclick: () => teach(found) }, icon("add"), "Teach a new deck")),
    panel("Decks", hint("Tick the one to play with. Tap any to see its pictures."),
      h("ul", { class: "lines" }, found.decks.map((deck) => deckLine(deck, found.in_use))))));
  return orLesson(signal, screen);
}
