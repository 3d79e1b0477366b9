// Small pieces that several screens use.

import { h, svg } from "./pair/dom.js";
import { place, returnTo } from "./place.js";
import { kindOf } from "./rules.js";
import { kindName } from "./words.js";

const MOST_AT_FIRST = 200; // A slow phone takes a second to draw every thousand.
const SEAT_COLOURS = ["green", "yellow", "purple", "orange", "white", "pink"];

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

/** Our own picture of a kind, which stands for that kind in any deck. With no picture, it is the kind's name on a blank card. */
export const card = (kind) => (kind ? cardOf({ picture: kindOf(kind)?.picture, label: kindName(kind) }) : blankCard("?", "unsure"));

export const cardOf = ({ picture, label }) =>
  (picture ? h("img", { class: "card", src: picture, alt: "", draggable: "false" }) : blankCard(label));

/** A long name is too small to read on a small card, so its initial stands over it. */
const blankCard = (text, kind) => h("span", { class: ["card plain", kind], "aria-hidden": true },
  h("span", {}, text.length > 2 ? [h("strong", {}, [...text][0]), text] : h("strong", {}, text)));

/** The cards that a button claims, fanned out. */
export const fan = (kinds) => h("span", { class: "fan" }, kinds.map(card));

export const captionedCard = (kind) => [card(kind), h("span", { class: !kindOf(kind)?.picture && "unseen" }, kindName(kind))];

export const panel = (title, ...content) => h("section", { class: "panel stack" }, h("h2", {}, title), content);
export const hint = (...text) => h("p", { class: "hint" }, text);
export const empty = (picture, text, ...more) =>
  h("section", { class: "panel stack empty" }, art(picture), h("p", {}, text), more);
export const gone = ({ message }, href = "#/games", label = "See the records") =>
  empty("oops", message, h("a", { class: "button", href, onclick: () => returnTo(href) }, label));
export const back = (href, label) => h("a", { class: "button", href, onclick: () => returnTo(href) }, icon("back"), label);

/** The start of a long list of people, and a button for the rest. A screen has one such list. */
export function shortened(people, redraw) {
  if (people.length <= MOST_AT_FIRST || place().everyone) return [people, null];
  function showAll() {
    place().everyone = true;
    redraw();
  }
  return [people.slice(0, MOST_AT_FIRST), h("button", { onclick: showAll }, `Show all ${people.length.toLocaleString()}`)];
}

/** The first cell of each row is its heading. */
export function grid(headings, rows) {
  return h("table", { style: { "--figures": headings.length - 1 } },
    h("thead", {}, h("tr", {}, headings.map((heading) => h("th", { scope: "col" }, heading)))),
    h("tbody", {}, rows.map(([first, ...rest]) =>
      h("tr", {}, h("th", { scope: "row" }, first), rest.map((cell) => h("td", {}, cell))))));
}
