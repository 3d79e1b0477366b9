// Everyone's figures, and one player's.

import { keepFresh, revisionsOf } from "../live.js";
import { ask, get } from "../pair/api.js";
import { h, patch } from "../pair/dom.js";
import { back, gone, grid, hint, icon, named, panel, shortened } from "../parts.js";
import { place } from "../place.js";
import { formDialog, saveButton } from "../popups.js";
import { rulesOf } from "../rules.js";
import { ms } from "../words.js";
import { progressChart } from "./chart.js";
import { gameList, latestRules, loadGames, noRecords } from "./games.js";

const link = (player) => (player.erased ? named(player) : h("a", { href: `#/players/${player.id}` }, named(player)));
const whole = (time) => time?.toFixed() ?? "–";

export async function playersScreen(signal) {
  const screen = h("div");

  function draw({ players }) {
    const [shown, showAll] = shortened(players, () => draw({ players }));
    patch(screen, players.length
      ? panel("Everyone who has played",
        grid(["Player", "Wins", "Games", "Best", "Median"],
          shown.map((player) => [link(player), player.wins, player.games, whole(player.best_ms), whole(player.median_ms)])),
        showAll,
        hint("Best and median are reaction times in milliseconds, from the cards coming into view to the slap."))
      : noRecords());
  }
  await keepFresh(signal, revisionsOf("records"), () => get("/players"), draw);
  return screen;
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
  return h("ol", { class: "lines" }, finishes.map(({ game, verdict, rival, gap_ms, won, tied }) =>
    h("li", {}, h("a", { href: `#/games/${game}/${verdict}` }, h("strong", { class: "margin" }, ms(gap_ms)),
      h("div", {}, tied ? "tied with " : won ? "ahead of " : "behind ", named({ name: rival })), icon("next")))));
}

function rename({ name }) {
  return formDialog("Rename", [
    h("label", { class: "field" }, "Name", h("input", { name: "name", value: name, required: true, autofocus: true, autocomplete: "off", dir: "auto" })),
    hint("It changes in every game they have played."), saveButton(),
  ], (_, fields) => ask("PATCH", `/people?${new URLSearchParams({ name })}`, { name: fields.name.value }));
}

export async function playerScreen(signal, id) {
  const screen = h("div", { class: "stack" });
  const cameFrom = place().from === "#/standings" ? [place().from, "Standings"] : ["#/players", "Players"];

  async function load() {
    const [player, games] = await Promise.all([get(`/players/${id}`), loadGames({ player: id })]);
    return [player, games, await get(`/standings/progress?player=${id}&game=${latestRules(games)}`)];
  }
  const draw = ([player, games, progress]) => patch(screen,
    h("div", { class: "heading" }, back(...cameFrom), h("h1", {}, named(player)),
      !player.erased && h("button", { class: "changes", onclick: () => rename(player) }, "Rename")),
    figures(player),
    h("div", { class: "columns" },
      h("div", { class: "stack" },
        progress.players.length > 0 && panel(`Rating in ${rulesOf(latestRules(games)).title}`, progressChart(progress.players)),
        panel("Closest finishes", closest(player.closest)),
        panel("Head to head", grid(["Against", "Games", "Won", "Lost"],
          player.head_to_head.map((rival) => [link(rival), rival.games, rival.wins, rival.losses])))),
      panel("Games", gameList(games, () => load().then(draw)))));
  await keepFresh(signal, revisionsOf("records"), load, draw, (error) => patch(screen, gone(error)));
  return screen;
}
