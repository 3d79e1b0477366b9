// Why a verdict went as it did: the frame at the slap, the timeline and the rule.

import { middle, outlines, zoom } from "../camera.js";
import { giveButton, nameCard, undoButton } from "../corrections.js";
import { get } from "../pair/api.js";
import { h, patch } from "../pair/dom.js";
import { back, hint, icon, panel } from "../parts.js";
import { briefly, verdictBanner } from "../verdict.js";
import { clock } from "../words.js";
import { follow, onTable } from "./follow.js";
import { SPANS, timeline } from "./timeline.js";

function photo({ picture }, game) {
  if (!picture) return hint("There is no picture of this one.");
  const nameable = game && picture.piles.every(({ card }) => card);
  const piles = picture.piles.filter(({ corners }) => corners).map((pile) =>
    ({ ...pile, tint: "seat-white", mark: pile.marked && "★" }));
  return [
    h("div", { class: "crop", style: { "--zoom": zoom(picture, piles.map(({ corners }) => middle(corners))) } },
      h("div", { class: "frame", style: { "--shape": picture.width / picture.height } },
        h("img", { src: picture.url, alt: "The table at the moment of the slap" }),
        h("div", { class: "overlay" }, outlines(piles, nameable && ((pile) => nameCard(game, pile)))))),
    nameable && hint("Was a card misread? Tap its name."),
  ];
}

function steps(id, { number, time_ms }, verdicts) {
  const step = (to, label, picture) => (verdicts.some((verdict) => verdict.number === to)
    ? h("a", { class: "button", href: `#/games/${id}/${to}`, "aria-label": label }, icon(picture))
    : h("button", { class: "button", disabled: true, "aria-label": label }, icon(picture)));
  return h("div", { class: "heading" },
    onTable(id) ? back("#/", "Table") : back(`#/games/${id}`, "Game"),
    h("div", {}, h("h1", {}, "Photo finish"),
      h("p", {}, `Verdict ${number}, at ${clock(time_ms / 1000)}`)),
    h("div", { class: "row steps" }, step(number - 1, "Previous verdict", "back"), step(number + 1, "Next verdict", "next")));
}

const rule = (verdict) => h("section", { class: "panel rule", "aria-label": "The rule" },
  h("strong", {}, verdict.rule), verdict.announced && hint("First announced: ", briefly(verdict.announced)));

const corrections = (verdict, game) => game?.rules === "go-bananas" && verdict.status !== "undone" &&
  h("p", { class: "row" }, undoButton(verdict.number), giveButton(game, verdict));

export async function photoFinishScreen(signal, id, number) {
  const screen = h("div", { class: "stack photo-finish" });
  let chosen = "Slaps";

  function draw([verdict, { verdicts }]) {
    const game = onTable(id);
    const choose = (span) => () => {
      chosen = span;
      draw([verdict, { verdicts }]);
    };
    const spans = Object.keys(SPANS).filter((span) => span !== "From the flip" || verdict.cards_ms != null);
    patch(screen, steps(id, verdict, verdicts), verdictBanner(verdict),
      h("div", { class: "columns" },
        rule(verdict),
        h("section", { class: "panel row at-the-slap", "aria-label": "At the slap" }, photo(verdict, game), corrections(verdict, game)),
        panel("Who was first", timeline(verdict, game?.players, chosen),
          h("div", { class: "tabs", role: "group", "aria-label": "Zoom" }, spans.map((span) =>
            h("button", { "aria-pressed": span === chosen, onclick: choose(span) }, span))))));
  }

  await follow(signal, id, () => Promise.all([get(`/games/${id}/verdicts/${number}`), get(`/games/${id}`)]), draw);
  return screen;
}
