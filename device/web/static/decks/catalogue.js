// What the referee says about decks: those it has, the sets of cards that can be taught, and each face's name.

import { keepFresh, revisionsOf } from "../live.js";
import { get } from "../pair/api.js";
import { h } from "../pair/dom.js";
import { counted } from "../words.js";

let faces = {};

export async function loadDecks() {
  const found = await get("/decks");
  faces = found.faces;
  return found;
}

export const followDecks = (signal, draw) => keepFresh(signal, revisionsOf("decks", "settings"), loadDecks, draw);

/** `{label, picture}`. A face that its owner named has that name, and no picture of ours. */
export const faceOf = (face) => faces[face] ?? { label: face };

export const pathOf = (name, ...parts) => ["/decks", ...[name, ...parts].map(encodeURIComponent)].join("/");
export const linkTo = (name) => `#/setup/deck/${encodeURIComponent(name)}`;

/** Every picture of a deck, each with its face. */
export const picturesOf = (deck) => deck.faces.flatMap(({ face, pictures }) => pictures.map((picture) => ({ ...picture, face })));

export function deckTags(deck) {
  const doubtful = picturesOf(deck).filter(({ check }) => check).length;
  const tag = (text, kind) => h("span", { class: ["tag", kind] }, text);
  return h("span", { class: "tags" },
    deck.built_in && tag("Built in"), deck.fault && tag("Damaged", "bad"),
    deck.to_learn.length > 0 && tag("Unfinished", "bad"), doubtful > 0 && tag(`${counted(doubtful, "picture")} to check`, "bad"));
}
