// Each seat's slap and callout on one axis of milliseconds. Every mark is also given in words.

import { h, svg } from "../pair/dom.js";
import { atSeat, avatar, hint, named, tint } from "../parts.js";
import { buttonOf, rulesOf } from "../rules.js";
import { listed, ms, percent } from "../words.js";
import { ticks } from "./scale.js";

const PARTS = {
  won: "★ Won", tied: "★ Tied", first: "★ First", slipped: "Slip", early: "Too early", "runner-up": "Runner-up", overruled: "Overruled",
};
const NOT_IN_THE_RACE = ["slipped", "early", "other", "none"];
const LEAST_SPAN_MS = 20;

const presses = (lanes) => lanes.flatMap((lane) => [lane.slap_ms, lane.counts_ms, lane.callout_ms]);

/** The two slaps that the verdict was between, or else the first two. */
function rivals(lanes) {
  const racing = lanes.filter(({ part, slap_ms }) => slap_ms != null && !NOT_IN_THE_RACE.includes(part));
  return (racing.length ? racing : lanes).slice(0, 2);
}

/** The times that each zoom must show. */
export const SPANS = {
  "Close-up": ({ lanes }) => rivals(lanes).map((lane) => lane.counts_ms),
  Slaps: ({ lanes }) => presses(lanes),
  "From the flip": ({ lanes, cards_ms }) => [cards_ms, ...presses(lanes)],
};

const MARKS = {
  slap: () => svg("circle", { class: "mark slap", r: ".48em" }),
  counts: () => svg("circle", { class: "mark counts", r: ".45em" }),
  callout: () => svg("rect", { class: "mark callout", x: "-.3em", y: "-.3em", width: ".6em", height: ".6em" }),
  cards: () => svg("line", { class: "cards", y1: "-1em", y2: "1em" }),
};
const mark = (name, x) => svg("svg", { x, y: "50%" }, MARKS[name]());
const band = (x, width) => svg("rect", { class: "window", x, width, height: "100%" });
const stretch = (kind, x1, x2) => svg("line", { class: kind, x1, x2, y1: "50%", y2: "50%" });

/** Slaps within it tie or, where a pile cannot be shared, are too close to call. */
const windowOf = ({ tie_window_ms, too_close_ms }) => tie_window_ms || too_close_ms;

function axisFor(verdict, span) {
  const shown = [0, windowOf(verdict), LEAST_SPAN_MS, ...SPANS[span](verdict)].filter((time) => time != null);
  const margin = 0.07 * (Math.max(...shown) - Math.min(...shown));
  const [low, high] = [Math.min(...shown) - margin, Math.max(...shown) + margin];
  return {
    low,
    ticks: ticks(low + margin / 2, high - margin / 2, 5),
    x: (time) => percent((time - low) / (high - low)),
    fromFlip: verdict.cards_ms != null && verdict.cards_ms >= low,
  };
}

const hasCallouts = (rules) => rulesOf(rules).buttons.length > 1;

function story({ slap_ms, head_start_ms, counts_ms, callout, callout_ms, reaction_ms }, rules) {
  return [
    `Slap at ${ms(slap_ms)}`,
    head_start_ms > 0 && `counts as ${ms(counts_ms)} with a ${ms(head_start_ms)} head start`,
    callout && callout_ms != null ? `${buttonOf(rules, callout)?.label ?? callout} at ${ms(callout_ms)}` : hasCallouts(rules) && "no callout",
    reaction_ms != null && `reacted in ${ms(reaction_ms)}`,
  ].filter(Boolean).join(" · ");
}

function track(lane, verdict, { low, ticks, x, fromFlip }) {
  const { cards_ms } = verdict;
  return svg("svg", { class: "track", "aria-hidden": true },
    ticks.map((time) => svg("line", { class: "tick", x1: x(time), x2: x(time), y2: "100%" })),
    windowOf(verdict) > 0 && band(x(0), x(low + windowOf(verdict))),
    fromFlip && mark("cards", x(cards_ms)),
    stretch("run", fromFlip ? x(cards_ms) : 0, x(lane.counts_ms)),
    lane.head_start_ms > 0 && [stretch("help", x(lane.counts_ms), x(lane.slap_ms)), mark("counts", x(lane.counts_ms))],
    mark("slap", x(lane.slap_ms)),
    lane.callout_ms != null && mark("callout", x(lane.callout_ms)));
}

function legend(verdict, fromFlip, rules) {
  const { lanes, tie_window_ms } = verdict;
  const entry = (picture, text) => h("li", {}, svg("svg", { "aria-hidden": true }, picture), text);
  return h("ul", { class: "legend" },
    entry(mark("slap", "50%"), "Slap"),
    hasCallouts(rules) && entry(mark("callout", "50%"), "Callout"),
    lanes.some((lane) => lane.head_start_ms > 0 && lane.slap_ms != null) && entry(mark("counts", "50%"), "With head start"),
    fromFlip && entry(mark("cards", "50%"), "Cards in view"),
    windowOf(verdict) > 0 && entry(band("20%", "60%"), `${tie_window_ms ? "Tie window" : "Too close to call"}, ${ms(windowOf(verdict))}`));
}

export function timeline(verdict, { players, rules }, span) {
  const axis = axisFor(verdict, span);
  const slapped = verdict.lanes.filter((lane) => lane.slap_ms != null);
  const given = verdict.lanes.filter((lane) => lane.slap_ms == null && lane.part !== "none");
  const still = verdict.lanes.filter((lane) => lane.part === "none");
  const runner = (lane) => h("p", { class: "runner" }, avatar(atSeat(players, lane.seat)), named(lane), " ",
    PARTS[lane.part] && h("span", { class: `tag ${lane.part}` }, PARTS[lane.part]),
    " ", lane.counts_ms > 0 && h("strong", { class: "behind" }, `+${ms(lane.counts_ms)}`));
  const lanes = slapped.map((lane) =>
    h("li", { class: tint(atSeat(players, lane.seat)) }, runner(lane), track(lane, verdict, axis), hint(story(lane, rules))));
  return h("div", { class: "timeline stack" },
    svg("svg", { class: "axis", "aria-hidden": true }, axis.ticks.map((time) =>
      svg("text", { x: axis.x(time), y: "1em" }, time || "0 ms"))),
    h("ol", { class: "stack" }, lanes, given.map((lane) => h("li", {}, runner(lane), hint("With no slap.")))),
    still.length > 0 && hint(`${listed(still.map(({ name }) => name))} did not slap.`),
    legend(verdict, axis.fromFlip, rules));
}
