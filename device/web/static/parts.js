// Small pieces that several screens use.

import { h, svg } from "./pair/dom.js";
import { kindName } from "./words.js";

const SEAT_COLOURS = ["green", "yellow", "purple", "orange", "white", "pink"];
export const USUAL_KINDS = [
  ...["red", "blue", "gator"].flatMap((suit) => [1, 2, 3, 4].map((number) => `${suit}-${number}`)),
  "wild-gator", "fresh-banana", "rotten-banana",
];

/** A past game keeps no colours, so its players take the one that they are named after, or else the box's order. */
export const colourOf = ({ seat, name, colour }) =>
  colour ?? SEAT_COLOURS.find((its) => its === name?.toLowerCase()) ?? SEAT_COLOURS[seat - 1];
export const tint = (player) => `seat-${colourOf(player)}`;
export const atSeat = (players, seat) => players.find((player) => player.seat === seat);

export const icon = (name, kind = "icon") =>
  svg("svg", { class: kind, "aria-hidden": true }, svg("use", { href: `#icon-${name}` }));
export const avatar = (player) => icon("player", `avatar ${tint(player)}`);
export const art = (name) => h("img", { class: "art", src: `/static/art/${name}.svg`, alt: "" });

/** Isolated, so that a name written right to left does not reorder the words around it. */
export const named = ({ name }) => h("bdi", { class: "name" }, name);

/** Our own deck's picture of a kind, which stands for that kind in any deck. */
export function card(kind) {
  if (USUAL_KINDS.includes(kind) || kind === "back") return h("img", { class: "card", src: `/cards/${kind}.png`, alt: "" });
  const [suit, number] = kind?.split("-") ?? ["unsure", "?"];
  return h("span", { class: `card plain ${suit}`, "aria-hidden": true }, number);
}

export const captionedCard = (kind) => [card(kind), h("span", {}, kindName(kind))];

export const panel = (title, ...content) => h("section", { class: "panel stack" }, h("h2", {}, title), content);
export const hint = (...text) => h("p", { class: "hint" }, text);
export const empty = (picture, text, ...more) =>
  h("section", { class: "panel stack empty" }, art(picture), h("p", {}, text), more);
export const back = (href, label) => h("a", { class: "button", href }, icon("back"), label);

/** The first cell of each row is its heading. */
export function grid(headings, rows) {
  return h("table", {},
    h("thead", {}, h("tr", {}, headings.map((heading) => h("th", { scope: "col" }, heading)))),
    h("tbody", {}, rows.map(([first, ...rest]) =>
      h("tr", {}, h("th", { scope: "row" }, first), rest.map((cell) => h("td", {}, cell))))));
}
