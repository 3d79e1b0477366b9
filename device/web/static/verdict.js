// A verdict, or a game's result, in large type.

import { h } from "./pair/dom.js";
import { art } from "./parts.js";
import { capital } from "./words.js";

const PICTURES = { slip: "banana", early: "oops", void: "oops", first: "cheer" };
export const STATUSES = { amended: "Corrected", undone: "Taken back" };

export const pictureOf = ({ outcome, callout }) => art(PICTURES[outcome] ?? callout ?? "cheer");

/** The stylesheet keeps the longest word on one line, from its `--letters`. A new `key` makes the picture cheer. */
export function banner({ key, mood, picture, tag, headline, text, action }) {
  picture.dataset.key = key;
  return h("div", { class: `banner ${mood}` }, picture,
    h("p", { class: "tag", hidden: !tag }, tag),
    h("div", { class: "words" },
      h("h2", { style: { "--letters": Math.max(...headline.split(" ").map((word) => word.length)) } }, headline),
      text && h("p", { class: "detail" }, text)),
    action);
}

/** Less the piles' top cards, which the picture names. */
export const briefly = ({ text }) => text.replace(/(\d) \([a-z]+-\w+\)/g, "$1");

/** What is to be done with the piles that were won. */
export const fate = ({ verdict }) => (verdict?.callout === "splat" ? "Clear" : "Take");

/** What the text adds to the headline. */
function detail(verdict) {
  if (verdict.outcome === "first" && verdict.seats.length === 1) return null;
  const text = briefly(verdict);
  const stem = verdict.outcome === "void" ? "Unsure" : verdict.headline.replace(/[.!]$/, "");
  const rest = text.startsWith(stem) && text.slice(stem.length).match(/^[.!:,] *(.*)/);
  return rest ? rest[1] && capital(rest[1]) : text;
}

export function verdictBanner(verdict, { stale, action } = {}) {
  const { number, status, outcome, seats, headline } = verdict;
  return banner({
    key: `${number} ${status} ${seats}`,
    mood: `${stale || status === "undone" ? "quiet" : outcome} ${status}`,
    picture: pictureOf(verdict),
    tag: STATUSES[status] ?? (stale && "Last verdict"),
    headline, text: detail(verdict), action,
  });
}
