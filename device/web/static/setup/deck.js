// Choosing a deck, teaching one, and adding the cards that were named by hand.

import { cameraView } from "../camera.js";
import { keepFresh, revisionsOf, watch } from "../live.js";
import { get, post } from "../pair/api.js";
import { h, patch } from "../pair/dom.js";
import { card, hint, icon, panel } from "../parts.js";
import { toast } from "../popups.js";
import { counted, kindName } from "../words.js";
import { field, savesAs } from "./form.js";

const OWN_DECK = "slapref";

export function lesson({ deck, asking, learnt }) {
  const kinds = [...new Set([...learnt, ...(asking ? [asking] : [])])];
  return panel(["Teaching ", h("bdi", {}, deck)],
    asking && h("div", { class: "wanted" }, card(asking),
      h("p", {}, "Lay your deck's ", h("strong", {}, kindName(asking)), " alone under the camera.")),
    h("ul", { class: "learnt", "aria-label": "Learnt so far" }, kinds.map((kind) =>
      h("li", { class: learnt.includes(kind) && "known" }, card(kind), learnt.includes(kind) && icon("tick"),
        h("span", { class: "unseen" }, `${kindName(kind)}: ${learnt.includes(kind) ? "learnt" : "not yet"}`)))),
    hint(`${learnt.length} learnt`));
}

export function newPictures({ phase, new_pictures: pictures }) {
  if (!pictures.length || !["lobby", "over"].includes(phase)) return null;
  const settle = (keep) => async () => {
    await post("/new-pictures", { keep });
    if (keep) toast("The deck has the new pictures.");
  };
  return panel(`Add ${counted(pictures.length, "picture")} to the deck?`,
    h("ul", { class: "new-pictures" }, pictures.map(({ kind, picture }) =>
      h("li", {}, h("img", { class: "card", src: picture, alt: "" }), kindName(kind)))),
    h("div", { class: "row" }, h("button", { class: "primary", onclick: settle(true) }, "Add to the deck"),
      h("button", { onclick: settle(false) }, "No, thanks")));
}

function choices({ deck, decks }) {
  const teach = (event) => {
    event.preventDefault();
    return post("/teach", { deck: event.target.elements.deck.value.trim() });
  };
  return [
    panel("Play with", decks.map((name) =>
      h("label", { class: "tick-box" }, h("span", {}, name === OWN_DECK ? "Slapref's own printed deck" : name),
        h("input", { type: "radio", name: "deck", value: name, checked: name === deck, "data-label": "The deck", ...savesAs(({ value }) => ({ deck: value })) })))),
    panel("Teach a deck", h("form", { class: "stack", onsubmit: teach },
      field("The deck's name", { name: "deck", required: true, maxlength: 60, list: "decks" },
        "A new name, or an old one to add pictures to it."),
      h("datalist", { id: "decks" }, decks.filter((name) => name !== OWN_DECK).map((value) => h("option", { value }))),
      h("button", { class: "primary" }, "Start teaching"))),
  ];
}

export async function deckScreen(signal) {
  const decks = h("div", { class: "columns" });
  await keepFresh(signal, revisionsOf("decks", "settings"), () => get("/settings"), (settings) => patch(decks, choices(settings)));
  const progress = h("div");
  const teaching = h("div", { class: "columns wide-first", hidden: true }, cameraView(signal), progress);
  const offer = h("div");
  watch(signal, (state) => {
    decks.hidden = Boolean(state.teaching);
    teaching.hidden = !state.teaching;
    patch(progress, state.teaching && lesson(state.teaching));
    patch(offer, newPictures(state));
  });
  return [teaching, decks, offer];
}
