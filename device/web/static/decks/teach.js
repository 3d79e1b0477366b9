// Starting to teach: which cards, and whether under the camera or from a photo.

import { watch } from "../live.js";
import { Refusal, post, upload } from "../pair/api.js";
import { h, show } from "../pair/dom.js";
import { cardOf, hint, icon } from "../parts.js";
import { dialog, formDialog } from "../popups.js";
import { field } from "../setup/form.js";
import { counted } from "../words.js";
import { faceOf, linkTo, pathOf } from "./catalogue.js";

const LAYOUT = "Lay them out in rows, in this order, apart from each other. Photograph them from straight above. Tap any that you leave out.";

/** Asks for a photo and sends it with what `query` then gives. The dialog stays open if it is refused, for another try.
 * Closing it cancels the photo. */
async function sendPhoto(title, deck, content, query) {
  const file = h("input", { type: "file", accept: "image/*,.heic,.heif", hidden: true, "aria-label": "A photo" });
  const send = h("button", { value: "send", hidden: true });
  const choose = h("button", { type: "button", class: "primary", onclick: () => file.click() });
  const offer = (label, disabled) => show(Object.assign(choose, { disabled }), icon("camera"), label);
  const bar = h("progress", { hidden: true, "aria-label": "Reading the photo" }); // The dialog hides the bar at the top.
  let taught;

  file.onchange = () => file.files.length && send.click();
  offer("Take or choose the photo", false);
  await formDialog(title, [content, choose, bar, file, send], async (_, __, closed) => {
    offer("Reading the photo…", true);
    const reading = new AbortController();
    bar.hidden = false;
    watch(reading.signal, ({ work }) => (bar.value = work.find(({ kind, outcome }) => kind === "teaching" && !outcome)?.done ?? 0));
    try {
      taught = await upload("POST", `${pathOf(deck, "photos")}?${new URLSearchParams(query())}`, file.files[0], "application/octet-stream", closed);
    } finally {
      reading.abort();
      bar.hidden = true;
      file.value = ""; // So that the same file can be chosen again.
      offer("Try another photo", false);
    }
  });
  if (!taught) return;
  await dialog(`Learnt ${counted(taught.learnt.length, "card")}`, taught.warnings.map((text) => h("p", {}, text)),
    hint("Check that each picture has its right name."), h("button", { class: "primary" }, "See the pictures"));
  location.hash = linkTo(taught.deck);
}

function teachFromPhoto(deck, faces) {
  const boxes = faces.map((value) => h("input", { type: "checkbox", class: "unseen", value, checked: true, "aria-label": faceOf(value).label }));
  const order = h("div", { class: "layout" }, faces.map((face, index) => h("label", {}, boxes[index], cardOf(faceOf(face)))));
  return sendPhoto("Teach from a photo", deck, [hint(LAYOUT), order], () => {
    const chosen = boxes.filter(({ checked }) => checked).map(({ value }) => value);
    if (!chosen.length) throw new Refusal("Leave in the cards that the photo shows.");
    return { faces: chosen };
  });
}

export const retakeFromPhoto = (deck, { id, face }) =>
  sendPhoto(`Retake ${faceOf(face).label}`, deck, hint("Photograph that card alone, from straight above."), () => ({ retake: id }));

/** Adds to `deck`, or without one makes a new deck. */
export async function teach({ decks, sets, usual_set }, deck) {
  const rest = deck?.to_learn.length ? [{ id: "rest", label: `The ${deck.to_learn.length} still to learn`, faces: deck.to_learn }] : [];
  const offered = [...rest, ...sets];
  const suits = ({ faces }) => deck?.faces.some(({ face }) => faces.includes(face));
  const first = (rest[0] ?? sets.find(suits))?.id ?? usual_set;
  const way = (value, picture, label, how) =>
    h("button", { value, class: "way" }, icon(picture), h("span", { class: "two-lines" }, label, h("small", {}, how)));
  let name, faces;

  const choice = await formDialog(deck ? "Add cards" : "Teach a new deck", [
    !deck && field("The deck's name", { name: "deck", required: true, maxlength: 60, dir: "auto", placeholder: "Our cards", autofocus: true }),
    h("label", { class: "field" }, "Which cards", h("select", { name: "set" },
      offered.map(({ id, label }) => h("option", { value: id, selected: id === first }, label)))),
    way("camera", "table", "Under the camera", "Deal through them, or lay several out at once."),
    way("photo", "camera", "From a photo", "Lay them all out, and take one picture."),
  ], (chosen, fields) => {
    name = deck?.name ?? fields.deck.value.trim();
    if (!deck && decks.some((its) => its.name.toLowerCase() === name.toLowerCase())) {
      throw new Refusal("There is a deck of that name. Choose another, or open that deck to add cards to it.");
    }
    faces = offered.find(({ id }) => id === fields.set.value).faces;
    return chosen === "camera" && post("/teach", { deck: name, ...(faces !== deck?.to_learn && { faces }) });
  });
  if (choice === "photo") await teachFromPhoto(name, faces);
}
