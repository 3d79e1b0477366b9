// One deck: every picture that was learnt, to be checked, retaken or removed.

import { API, ask, post, put } from "../pair/api.js";
import { h, patch } from "../pair/dom.js";
import { back, gone, hint, icon, named, panel } from "../parts.js";
import { confirmed, dialog, formDialog, saveButton, toast } from "../popups.js";
import { field } from "../setup/form.js";
import { counted, kindName, listed } from "../words.js";
import { deckTags, faceOf, followDecks, linkTo, loadDecks, pathOf, picturesOf } from "./catalogue.js";
import { orLesson } from "./lesson.js";
import { retakeFromPhoto, teach } from "./teach.js";

const DECKS = "#/setup/deck";
const MOST_NAMED = 6;

const rename = ({ name }) => formDialog("Rename the deck",
  [field("Name", { name: "name", value: name, required: true, maxlength: 60, dir: "auto", autofocus: true }), saveButton()],
  async (_, fields) => location.replace(linkTo((await put(pathOf(name), { name: fields.name.value })).name)));

async function remove({ name }) {
  const unfinished = (await loadDecks()).unfinished_game === name ? "The last game is unfinished, and cannot be carried on without it. " : "";
  if (!(await confirmed(`Delete ${name}?`, `${unfinished}Its pictures cannot be brought back. The games played with it are kept.`, "Delete"))) return;
  await ask("DELETE", pathOf(name));
  location.replace(DECKS);
  toast("The deck is deleted.");
}

async function removePicture(deck, { id, face }) {
  const only = picturesOf(deck).filter((its) => its.face === face).length === 1;
  const consequence = only ? "It is this card's only picture, so the card will have to be taught again." : "This card has other pictures.";
  if (!(await confirmed(`Remove this picture of ${faceOf(face).label}?`, consequence, "Remove"))) return;
  await ask("DELETE", pathOf(deck.name, "pictures", id));
  toast("The picture is removed.");
}

async function inspect(deck, picture) {
  const { label } = faceOf(picture.face);
  const { meaning } = deck.faces.find(({ face }) => face === picture.face);
  const actions = {
    camera: () => post("/teach", { deck: deck.name, retake: picture.id }),
    photo: () => retakeFromPhoto(deck.name, picture),
    turn: () => post(pathOf(deck.name, "turn"), { picture: picture.id }),
    remove: () => removePicture(deck, picture),
  };
  const choice = await dialog(label, h("img", { class: "close-look", src: picture.url, alt: `The picture of ${label}` }),
    picture.check && h("p", { class: "check" }, icon("warning"), picture.check),
    meaning && meaning !== picture.face && hint(`It counts as ${kindName(meaning)}.`),
    !deck.built_in && [
      h("button", { value: "camera", class: "primary" }, "Retake under the camera"),
      h("div", { class: "pair-up" }, h("button", { value: "photo" }, "Retake from a photo"), h("button", { value: "remove" }, "Remove…")),
      h("button", { value: "turn" }, "Turn it round"),
    ]);
  await actions[choice]?.();
}

// Loaded as they are scrolled to, or a large deck would pass the limit on requests.
const gallery = (deck, pictures) => h("ul", { class: "gallery" }, pictures.map((picture) =>
  h("li", { class: picture.check && "doubtful" }, h("button", { onclick: () => inspect(deck, picture) },
    h("img", { class: "card", loading: "lazy", src: picture.url, alt: "" }), faceOf(picture.face).label, picture.check && icon("warning")))));

function unfinished({ name, to_learn }) {
  const names = to_learn.slice(0, MOST_NAMED).map((face) => faceOf(face).label);
  if (to_learn.length > MOST_NAMED) names.push(`${to_learn.length - MOST_NAMED} more`);
  return panel(`${counted(to_learn.length, "card")} still to learn`, hint(listed(names)),
    h("p", { class: "row" }, h("button", { class: "primary", onclick: () => post("/teach", { deck: name }) }, icon("play"), "Carry on the lesson")));
}

function deckView(deck, found) {
  const pictures = picturesOf(deck);
  const doubtful = pictures.filter(({ check }) => check);
  return [
    h("div", { class: "heading" }, back(DECKS, "Decks"), h("div", {}, h("h1", {}, named(deck)), deckTags(deck))),
    deck.fault && panel("It cannot be opened", h("p", {}, deck.fault)),
    deck.to_learn.length > 0 && unfinished(deck),
    doubtful.length > 0 && panel("Check these", hint("They do not look like the rest. Tap one to see why."), gallery(deck, doubtful)),
    h("div", { class: "pair-up deck-actions" },
      !deck.built_in && !deck.fault && [
        h("button", { onclick: () => teach(found, deck) }, icon("add"), "Add cards"), h("button", { onclick: () => rename(deck) }, "Rename")],
      pictures.length > 0 && h("a", { class: "button", href: API + pathOf(deck.name, "sheet.jpg"), download: true }, icon("download"), "Contact sheet"),
      !deck.built_in && h("button", { onclick: () => remove(deck) }, icon("close"), "Delete…")),
    pictures.length > 0 && panel(counted(pictures.length, "picture"),
      !deck.built_in && hint("Each should be one whole card, with its right name. Tap one to retake or remove it."), gallery(deck, pictures),
      !deck.built_in && h("p", { class: "row" }, h("button", { onclick: () => post(pathOf(deck.name, "turn"), {}) }, "Turn them all round"))),
  ];
}

export async function deckScreen(signal, escaped) {
  const screen = h("div", { class: "stack" });
  await followDecks(signal, (found) => {
    const deck = found.decks.find(({ name }) => encodeURIComponent(name) === escaped);
    patch(screen, deck ? deckView(deck, found) : gone({ message: "That deck has been renamed or deleted." }, DECKS, "See the decks"));
  });
  return orLesson(signal, screen);
}
