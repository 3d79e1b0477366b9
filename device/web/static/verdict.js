// A verdict, or a game's result, in large type.

import { h } from "./pair/dom.js";
import { art } from "./parts.js";

const PICTURES = { slip: "banana", early: "oops", void: "oops", "play-on": "calm" };
export const STATUSES = { amended: "Corrected", undone: "Taken back" };

/** Each callout has a picture of the same name in art/. */
export const pictureOf = ({ outcome, callout }) => art(PICTURES[outcome] ?? callout ?? "cheer");

/** `--letters` lets the stylesheet keep the longest word on one line. A new `key` plays the animation again. */
export function banner({ key, mood, picture, tag, headline, text, action }) {
  picture.dataset.key = key;
  return h("div", { class: `banner ${mood}` }, picture,
    h("p", { class: "tag", hidden: !tag }, tag),
    h("div", { class: "words" },
      h("h2", { style: { "--letters": Math.max(...headline.split(" ").map((word) => word.length)) } }, headline),
      text && h("p", { class: "detail" }, text)),
    action);
}

export function verdictBanner(verdict, { stale, tag, action } = {}) {
  const { number, status, outcome, seats, headline, detail } = verdict;
  return banner({
    key: `${number} ${status} ${seats}`,
    mood: `${stale || status === "undone" ? "quiet" : outcome} ${status}`,
    picture: pictureOf(verdict),
    tag: STATUSES[status] ?? (stale ? "Last verdict" : tag),
    headline, text: detail, action,
  });
}
