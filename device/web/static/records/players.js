// Everyone's figures, and one player's.

import { ask, get } from "../pair/api.js";
import { h } from "../pair/dom.js";
import { back, grid, hint, icon, named, panel } from "../parts.js";
import { dialog } from "../popups.js";
import { ms } from "../words.js";
import { gameList, noRecords } from "./games.js";

const link = (player) => h("a", { href: `#/players/${player.id}` }, named(player));
const whole = (time) => time?.toFixed() ?? "–";

export async function playersScreen() {
  const { players } = await get("/players");
  if (!players.length) return noRecords();
  return panel("Hall of fame",
    grid(["Player", "Wins", "Games", "Best", "Median"],
      players.map((player) => [link(player), player.wins, player.games, whole(player.best_ms), whole(player.median_ms)])),
    hint("Best and median are reaction times in milliseconds, from a pair coming into view to the slap."));
}

function figures({ games, wins, slaps_won, slips, best_ms, median_ms }) {
  const all = {
    Wins: wins, Games: games, "Slaps won": slaps_won, Slips: slips, "Best reaction": ms(best_ms), "Median reaction": ms(median_ms),
  };
  return h("dl", { class: "figures" }, Object.entries(all).map(([what, figure]) =>
    h("div", { class: "panel" }, h("dt", {}, what), h("dd", {}, figure))));
}

function closest(finishes) {
  if (!finishes.length) return hint("No races yet.");
  return h("ol", { class: "lines" }, finishes.map(({ game, verdict, rival, gap_ms, won }) =>
    h("li", {}, h("a", { href: `#/games/${game}/${verdict}` }, h("strong", { class: "margin" }, ms(gap_ms)),
      h("div", {}, won ? "ahead of " : "behind ", named({ name: rival })), icon("next")))));
}

export async function playerScreen(_signal, id) {
  const [player, games] = await Promise.all([get(`/players/${id}`), gameList({ player: id })]);

  async function rename() {
    const input = h("input", { value: player.name, required: true, autofocus: true, maxlength: 40, autocomplete: "off" });
    const saved = await dialog("Rename", h("label", { class: "field" }, "Name", input),
      hint("It changes in every game they have played."), h("button", { value: "save", class: "primary" }, "Save"));
    if (!saved) return;
    await ask("PATCH", `/players/${id}`, { name: input.value.trim() });
    dispatchEvent(new Event("hashchange"));
  }

  return [
    h("div", { class: "heading" }, back("#/players", "Players"), h("h1", {}, named(player)), h("button", { onclick: rename }, "Rename")),
    figures(player),
    h("div", { class: "columns" },
      h("div", { class: "stack" },
        panel("Closest finishes", closest(player.closest)),
        panel("Head to head", grid(["Against", "Games", "Won", "Lost"],
          player.head_to_head.map((rival) => [link(rival), rival.games, rival.wins, rival.losses])))),
      panel("Games", games)),
  ];
}
