// Each player's cards through a game. Lines differ in their dashes and end in a seat number, so colour is not needed.

import { h, svg } from "../pair/dom.js";
import { named, tint } from "../parts.js";
import { clock, percent } from "../words.js";
import { ticks } from "./scale.js";

const TIME_STEPS_S = [1, 5, 10, 30, 60, 120, 300, 600, 1800, 3600];

export function chart({ players, counts, length_s }) {
  const end = Math.max(1, length_s, counts.at(-1).time_ms / 1000);
  const top = 1.08 * Math.max(5, ...counts.flatMap((count) => count.draw_cards));
  const cardsOf = ({ seat }, count) => count.draw_cards[seat - 1];
  const line = (player, d) => svg("path", { class: `series ${tint(player)} dash-${player.seat}`, d });
  const course = (player) => counts.map((count, index) =>
    `${index ? "L" : "M"}${count.time_ms / 1000} ${top - cardsOf(player, count)}`).join("") + `H${end}`;
  const height = (cards) => percent(1 - cards / top);
  const last = (player) => cardsOf(player, counts.at(-1));

  // Players who finish level would hide each other's numbers, so each one more steps to the left.
  const flag = (player) => {
    const level = players.filter((other) => other.seat > player.seat && Math.abs(last(other) - last(player)) < top / 14);
    return h("span", { class: `token ${tint(player)}`, style: { top: height(last(player)), "--crowd": level.length } }, player.seat);
  };

  return h("figure", { class: "chart" },
    h("div", { class: "plot", role: "img", "aria-label": "A chart of each player's cards over time. The verdicts list the same counts." },
      svg("svg", {},
        ticks(0, top, 5).map((cards) => [
          svg("line", { class: "tick", x2: "100%", y1: height(cards), y2: height(cards) }),
          svg("text", { class: "cards", dx: "-.5em", dy: ".35em", y: height(cards) }, cards)]),
        ticks(0, end, 5, TIME_STEPS_S).map((time) => svg("text", { x: percent(time / end), y: "100%", dy: "1.7em" }, clock(time))),
        svg("svg", { viewBox: `0 0 ${end} ${top}`, preserveAspectRatio: "none" }, players.map((player) => line(player, course(player))))),
      players.map(flag)),
    h("ul", { class: "legend" }, players.map((player) => h("li", {},
      h("span", { class: `token ${tint(player)}` }, player.seat),
      svg("svg", { viewBox: "0 0 10 2", "aria-hidden": true }, line(player, "M0 1H10")),
      named(player), " ", h("strong", {}, last(player))))));
}
