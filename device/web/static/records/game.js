// One game: its chart and its verdicts.

import { ask, get } from "../pair/api.js";
import { h, patch } from "../pair/dom.js";
import { atSeat, back, hint, icon, panel } from "../parts.js";
import { confirmed, toast } from "../popups.js";
import { STATUSES, pictureOf } from "../verdict.js";
import { clock, gameTitle, ms, when } from "../words.js";
import { chart } from "./chart.js";
import { follow, onTable } from "./follow.js";

async function remove(id) {
  if (!(await confirmed("Delete this game?", "Its verdicts and pictures go too, and cannot be brought back.", "Delete"))) return;
  await ask("DELETE", `/games/${id}`);
  location.replace("#/games");
  toast("The game is deleted.");
}

function verdictLine(id, verdict) {
  const { number, time_ms, status, headline, gap_ms, draw_cards } = verdict;
  const details = [clock(time_ms / 1000), gap_ms != null && `by ${ms(gap_ms)}`, draw_cards && `cards\u00a0${draw_cards.join(",\u00a0")}`];
  return h("li", { class: status }, h("a", { href: `#/games/${id}/${number}` }, pictureOf(verdict),
    h("div", {}, h("strong", {}, headline), " ", STATUSES[status] && h("span", { class: "tag" }, STATUSES[status]),
      hint(details.filter(Boolean).join(" · "))),
    icon("next")));
}

export async function gameScreen(signal, id) {
  const screen = h("div", { class: "stack" });
  await follow(signal, id, () => get(`/games/${id}`), (game) => {
    const playing = onTable(id) && !game.winners.length;
    const winners = game.winners.map((seat) => atSeat(game.players, seat).name);
    patch(screen,
      h("div", { class: "heading" },
        onTable(id) ? back("#/", "Table") : back("#/games", "Games"),
        h("div", {}, h("h1", {}, playing ? "The game so far" : gameTitle(game.rules, winners)),
          h("p", {}, [game.started && when(game.started), clock(game.length_s)].filter(Boolean).join(" · ")))),
      h("div", { class: "columns" },
        game.counts.length > 0 && panel("Cards left to flip", chart(game)),
        panel("Verdicts", game.verdicts.length
          ? h("ol", { class: "lines" }, game.verdicts.map((verdict) => verdictLine(id, verdict)))
          : hint("Nobody has slapped."))),
      id !== "live" && !onTable(id) &&
        h("div", { class: "row" }, h("button", { onclick: () => remove(id) }, icon("close"), "Delete this game")));
  });
  return screen;
}
