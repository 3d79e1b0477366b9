// The row of corrections under the scoreboard, and the menu of everything else.

import { correct, endGame, fixCounts, give, hasCards, undecided, verdictButtons } from "../corrections.js";
import { mayChange } from "../live.js";
import { post } from "../pair/api.js";
import { h } from "../pair/dom.js";
import { icon } from "../parts.js";
import { dialog } from "../popups.js";
import { howToPlay } from "./help.js";
import { chooseDemoGame, newDemoGame } from "./visitor.js";

async function explain() {
  const { text } = await post("/explain");
  if (text) await dialog("The last verdict", h("p", {}, text));
}

async function more({ mode, game, visitor }) {
  const demo = mode === "demo" && mayChange();
  const items = [
    ["records", game.result ? "The game's chart" : "The game so far", () => (location.hash = `#/games/${game.id ?? "live"}`)],
    mayChange() && game.verdict && game.verdict.status !== "undone" && hasCards(game) && ["sound", "Explain that", explain],
    ["help", "How to play", () => howToPlay(game.rules)],
    mayChange() && game.undo && ["undo", `Undo: ${game.undo.text}`, () => correct(game, { type: "undo", verdict: game.undo.verdict })],
    mayChange() && game.redo && ["redo", `Redo: ${game.redo.text}`, () => correct(game, { type: "redo", verdict: game.redo.verdict })],
    demo && visitor && game.verdict && ["give", undecided(game.verdict) ? "Decide who gets it" : "Give the last verdict", () => give(game, game.verdict)],
    demo && visitor && ["count", "Fix a count", () => fixCounts(game)],
    demo && visitor && !game.result && ["end", "End the game", () => endGame(game)],
    demo && ["play", "New game", () => chooseDemoGame(game)],
    demo && visitor && ["back", "Leave your seat", () => newDemoGame(null, game.rules)],
  ].filter(Boolean);
  const choice = await dialog("More", items.map(([picture, label], index) =>
    h("button", { value: index, class: "menu-item" }, icon(picture), label)));
  if (choice) await items[choice][2]();
}

export function controls(state) {
  const { game } = state;
  const { paused, result } = game;
  const togglePause = () => correct(game, { type: paused ? "resume" : "pause" });
  const inDoubt = [...game.players, ...game.piles].some((its) => its.doubt);
  return h("div", { class: "controls", role: "group", "aria-label": "Corrections" },
    mayChange() && [
      verdictButtons(game, game.verdict),
      h("button", { class: inDoubt && "doubt", onclick: () => fixCounts(game) }, icon("count"), "Counts"),
      h("button", { class: ["always", paused && "primary"], disabled: Boolean(result), onclick: togglePause },
        icon(paused ? "play" : "pause"), paused ? "Go on" : "Pause"),
      h("button", { disabled: Boolean(result), onclick: () => endGame(game) }, icon("end"), "End"),
    ],
    h("button", { class: "always", onclick: () => more(state) }, icon("more"), "More"));
}
