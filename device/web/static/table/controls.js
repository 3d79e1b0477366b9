// The row of corrections under the scoreboard.

import { correct, endGame, fixCounts, giveButton, undoButton } from "../corrections.js";
import { h } from "../pair/dom.js";
import { icon } from "../parts.js";

export function controls(game) {
  const { verdict, paused, result } = game;
  const standing = verdict?.status === "undone" ? null : verdict;
  const togglePause = () => correct({ type: paused ? "resume" : "pause" });
  return h("div", { class: "controls", role: "group", "aria-label": "Corrections" },
    game.rules === "go-bananas" && [
      undoButton(standing?.number, !verdict),
      giveButton(game, standing),
      h("button", { onclick: () => fixCounts(game) }, icon("count"), "Counts"),
      !result && [
        h("button", { class: paused && "primary", onclick: togglePause }, icon(paused ? "play" : "pause"), paused ? "Resume" : "Pause"),
        h("button", { onclick: endGame }, icon("end"), "End"),
      ],
    ],
    h("a", { class: "button", href: `#/games/${game.id ?? "live"}` }, icon("records"), result ? "Chart" : "So far"));
}
