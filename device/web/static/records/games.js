// The list of games, and the exports.

import { keepFresh, live, revisionsOf } from "../live.js";
import { API, get } from "../pair/api.js";
import { h, patch } from "../pair/dom.js";
import { art, empty, hint, icon, panel } from "../parts.js";
import { place } from "../place.js";
import { rulesOf } from "../rules.js";
import { clock, counted, dateOf, gameNumber, gameTitle, listed, when } from "../words.js";
import { follow } from "../work.js";
import { enterGame } from "./results.js";

const enterButton = () => h("button", { class: "changes", onclick: enterGame }, icon("add"), "Enter a game by hand");

export const noRecords = () => (live.state?.mode === "demo"
  ? empty("calm", "Demo games stay out of the records. Games played at a real table appear here.",
    h("a", { class: "button", href: "#/games/live" }, "See this game's chart"))
  : empty("calm", "No games yet. Play one, and it will appear here.", enterButton()));

function gameLine({ game, started, rules, players, winners, verdicts, length_s, source, struck }) {
  const facts = source === "entered" ? [dateOf(started), "entered by hand"] : [when(started), clock(length_s), counted(verdicts, "verdict")];
  return h("li", { class: struck && "struck" }, h("a", { href: `#/games/${game}` }, art(winners.length ? "crown" : "calm"),
    h("div", {}, h("strong", {}, gameTitle(winners.map((seat) => players[seat - 1]))),
      h("p", { class: "company" }, listed(players)), hint([gameNumber(game), rulesOf(rules).title, ...facts, struck && "struck out"].filter(Boolean).join(" · "))),
    icon("next")));
}

/** Everyone's games or one player's: as many pages as were showing here before, with a button for the next. */
export async function loadGames(filter = {}) {
  const found = { games: [], more: true };
  for (let page = 0; found.more && page < (place().pages ?? 1); page += 1) {
    const before = found.games.length ? { before: found.games.at(-1).game } : {};
    const { games, more } = await get(`/games?${new URLSearchParams({ ...filter, ...before })}`);
    Object.assign(found, { games: [...found.games, ...games], more });
  }
  return found;
}

/** Which game's records to open on: that of the latest in a list, or with none, the one that is to be played. */
export const latestRules = ({ games }) => games[0]?.rules ?? live.state.rules;

export function gameList({ games, more }, redraw) {
  function extend() {
    place().pages = (place().pages ?? 1) + 1;
    return redraw();
  }
  return [h("ol", { class: "lines" }, games.map(gameLine)), more && h("button", { onclick: extend }, "Earlier games")];
}

const download = (what, format) =>
  h("a", { class: "button", href: `${API}/export/${what.toLowerCase()}.${format.toLowerCase()}`, download: true, onclick: () => follow("export") },
    icon("download"), `${what} ${format}`);

export async function gamesScreen(signal) {
  const screen = h("div");
  const draw = (found) => patch(screen, found.games.length
    ? h("div", { class: "columns wide-first" },
      panel("Games", enterButton(), gameList(found, () => loadGames().then(draw))),
      panel("Export", hint("CSV opens in a spreadsheet."),
        h("div", { class: "pair-up" }, ["Games", "Verdicts"].map((what) => [download(what, "CSV"), download(what, "JSON")]))))
    : noRecords());
  await keepFresh(signal, revisionsOf("records"), loadGames, draw);
  return screen;
}
