// The list of games, and the exports.

import { live } from "../live.js";
import { API, get } from "../pair/api.js";
import { h, patch } from "../pair/dom.js";
import { art, empty, hint, icon, panel } from "../parts.js";
import { clock, counted, gameTitle, listed, when } from "../words.js";

export const noRecords = () => (live.state?.mode === "demo"
  ? empty("calm", "Demo games stay out of the records. Games played at a real table appear here.",
    h("a", { class: "button", href: "#/games/live" }, "See this game's chart"))
  : empty("calm", "No games yet. Play one, and it will appear here."));

function gameLine({ game, started, rules, players, winners, verdicts, length_s }) {
  return h("li", {}, h("a", { href: `#/games/${game}` }, art(winners.length ? "crown" : "calm"),
    h("div", {}, h("strong", {}, gameTitle(rules, winners.map((seat) => players[seat - 1]))),
      h("p", { class: "company" }, listed(players)), hint(`${when(started)} · ${clock(length_s)} · ${counted(verdicts, "verdict")}`)),
    icon("next")));
}

/** Everyone's games or one player's, a page at a time. It is null if there are none. */
export async function gameList(filter = {}) {
  const list = h("div", { class: "stack" });
  let shown = [];
  async function extend(from) {
    const before = from.length ? { before: from.at(-1).game } : {};
    const { games, more } = await get(`/games?${new URLSearchParams({ ...filter, ...before })}`);
    shown = [...from, ...games];
    patch(list, h("ol", { class: "lines" }, shown.map(gameLine)),
      more && h("button", { onclick: () => extend(shown) }, "Earlier games"));
  }
  await extend(shown);
  return shown.length ? list : null;
}

export async function gamesScreen() {
  const list = await gameList();
  if (!list) return noRecords();
  const download = (what, format) => h("a", { class: "button", href: `${API}/export/${what.toLowerCase()}.${format.toLowerCase()}`, download: true },
    icon("download"), `${what} ${format}`);
  return h("div", { class: "columns wide-first" },
    panel("Games", list),
    panel("Export", hint("CSV opens in a spreadsheet."),
      h("div", { class: "pair-up" }, ["Games", "Verdicts"].map((what) => [download(what, "CSV"), download(what, "JSON")]))));
}
