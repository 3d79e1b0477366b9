// A verdict, or a game's result, in large type.

import { h } from "./pair/dom.js";
import { art } from "./parts.js";
import { capital } from "./words.js";

const PICTURES = { slip: "banana", early: "oops", void: "oops", first: "cheer" };
export const STATUSES = { amended: "Corrected", undone: "Taken back" };

export const pictureOf = ({ outcome, callout }) => art(PICTURES[outcome] ?? callout ?? "cheer");

/** The stylesheet shrinks a long headline to fit, from its `--letters`. A new `key` makes the picture cheer. */
export function banner({ key, mood, picture, tag, headline, text, action }) {
  picture.dataset.key = key;
  return h("div", { class: `banner ${mood}` }, picture,
    h("div", { class: "words" },
      tag && h("p", { class: "tag" }, tag),
      h("h2", { style: { "--letters": headline.length } }, headline),
      text && h("p", { class: "detail" }, text)),
    action);
}

/** What the text adds to the headline, less the piles' top cards, which the picture names. */
function detail({ headline, text: whole }) {
  const text = whole.replace(/(\d) \([a-z]+-\w+\)/g, "$1");
  const stem = headline.replace(/[.!]$/, "");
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
