// A sheet to pin up. It is never on the screen, and it is all that is printed.

import { h } from "../pair/dom.js";
import { icon } from "../parts.js";
import { wholeName } from "./whole-name.js";

const MOST_ROWS = 50; // Any more would be too small to read on a wall.

export const longDay = (date) => new Date(`${date}T00:00`).toLocaleDateString([], { dateStyle: "long" });

export const printButton = () => h("button", { onclick: () => print() }, icon("print"), "Print");

/** Each of `rows` is `{rank, name, note, figures}`, with a figure for each of `headings`. The last is the one that counts. */
export function sheet({ title, subtitle, top, headings, rows, notes }) {
  const shown = rows.slice(0, MOST_ROWS);
  const row = ({ rank, name, note, figures }) => h("tr", {},
    h("td", {}, rank), h("th", { scope: "row" }, h("div", {}, wholeName(name), note && h("small", {}, note))),
    figures.map((figure) => h("td", {}, figure)));
  return h("article", { class: "sheet" },
    h("h1", {}, wholeName(title), h("img", { src: "/pair/monkey.svg", alt: "" })), h("p", {}, subtitle), top,
    h("div", { class: "rows", style: { "--rows": shown.length } }, h("table", {},
      h("thead", {}, h("tr", {}, ["", "Player", ...headings].map((heading) => h("th", { scope: "col" }, heading)))),
      h("tbody", {}, shown.map(row)))),
    h("footer", {}, rows.length > MOST_ROWS && h("p", {}, `These are the first ${MOST_ROWS} of ${rows.length} players.`),
      notes.map((note) => note && h("p", {}, note))));
}
