// Line charts. Lines differ in their dashes and end in a number, so colour is not needed to tell them apart.

import { h, svg } from "../pair/dom.js";
import { hint, named, tint } from "../parts.js";
import { clock, day, percent } from "../words.js";
import { ticks } from "./scale.js";

const TIME_STEPS_S = [1, 5, 10, 30, 60, 120, 300, 600, 1800, 3600];
export const MOST_LINES = 6;
const FIRST_RATING = 1000;

/** Each of `series` is `{seat, name, points: [{x, y, jump}]}`. `xTicks` pairs an x with its label, and `marks` are xs to flag. */
function lineChart({ description, series, end, xTicks, marks = [], floor = 0 }) {
  const ys = series.flatMap(({ points }) => points.map(({ y }) => y));
  const [bottom, top] = [floor, floor + 1.08 * Math.max(5, ...ys.map((y) => y - floor))];
  const [across, down] = [(x) => percent(x / end), (y) => percent((top - y) / (top - bottom))];
  const last = ({ points }) => points.at(-1).y;
  const line = (its, d) => svg("path", { class: `series ${tint(its)} dash-${its.seat}`, d });
  const course = ({ points }) => points.map(({ x, y, jump }, index) =>
    (index && jump ? `H${x}V${top - y}` : `${index ? "L" : "M"}${x} ${top - y}`)).join("") + `H${end}`;

  // Lines that end level would hide each other's numbers, so each one more steps to the left.
  const flag = (its) => {
    const level = series.filter((other) => other.seat > its.seat && Math.abs(last(other) - last(its)) < (top - bottom) / 14);
    return h("span", { class: `token ${tint(its)}`, style: { top: down(last(its)), "--crowd": level.length } }, its.seat);
  };

  return h("figure", { class: "chart" },
    h("div", { class: "plot", role: "img", "aria-label": description },
      svg("svg", {},
        ticks(bottom, top, 5).map((y) => [
          svg("line", { class: "tick", x2: "100%", y1: down(y), y2: down(y) }),
          svg("text", { class: "cards", dx: "-.5em", dy: ".35em", y: down(y) }, y)]),
        xTicks.map(([x, label]) => svg("text", { x: across(x), y: "100%", dy: "1.7em" }, label)),
        marks.map((x) => [
          svg("line", { class: "corrected", x1: across(x), x2: across(x), y2: "100%" }), svg("text", { x: across(x) }, "✎")]),
        svg("svg", { viewBox: `0 0 ${end} ${top - bottom}`, preserveAspectRatio: "none" }, series.map((its) => line(its, course(its))))),
      series.map(flag)),
    h("ul", { class: "legend" },
      series.map((its) => h("li", {},
        h("span", { class: `token ${tint(its)}` }, its.seat),
        svg("svg", { viewBox: "0 0 10 2", "aria-hidden": true }, line(its, "M0 1H10")),
        named(its), " ", h("strong", {}, last(its)))),
      marks.length > 0 && h("li", {}, "✎ A correction")));
}

/** Each player's count through a game. A correction is a jump at one instant, and not a slope from the verdict before. */
export function gameChart({ players, counts, length_s }) {
  const end = Math.max(1, length_s, counts.at(-1).time_ms / 1000);
  return lineChart({
    description: "A chart of each player's count over time. The verdicts list the same counts.",
    series: players.map((player) => ({
      ...player,
      points: counts.map(({ time_ms, draw_cards, corrected }) => ({ x: time_ms / 1000, y: draw_cards[player.seat - 1], jump: corrected })),
    })),
    end,
    xTicks: ticks(0, end, 5, TIME_STEPS_S).map((time) => [time, clock(time)]),
    marks: counts.filter(({ corrected }) => corrected).map(({ time_ms }) => time_ms / 1000),
  });
}

/** Ratings game by game. The games are evenly spaced, since a club plays many on one day and then none for a week. */
export function progressChart(shown, everyone = shown.length) {
  const dates = new Map(shown.flatMap(({ points }) => points.map(({ turn, date }) => [turn, date])));
  const order = [...dates.keys()].sort((one, other) => one - other);
  const x = (turn) => order.indexOf(turn) + 1;
  const lowest = Math.min(FIRST_RATING, ...shown.flatMap(({ points }) => points.map(({ rating }) => rating)));
  const labelled = new Map([0.15, 0.5, 0.85].map((part) => order[Math.floor(part * order.length)]).map((turn) => [day(dates.get(turn)), x(turn)]));
  return [
    lineChart({
      description: "A chart of each player's rating, game by game. The list below it says where each has got to.",
      series: shown.map(({ name, points }, index) => ({
        seat: index + 1, name,
        points: [{ x: x(points[0].turn) - 1, y: FIRST_RATING }, ...points.map(({ turn, rating }) => ({ x: x(turn), y: rating }))],
      })),
      end: order.length,
      xTicks: [...labelled].map(([label, at]) => [at, label]),
      floor: Math.max(0, lowest - 10),
    }),
    everyone > shown.length && hint(`The first ${shown.length}. Tap any name for their own chart.`),
  ];
}
