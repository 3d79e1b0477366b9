// One game: its chart and its verdicts.

import { scoreTitle } from "../corrections.js";
import { askPatiently, get } from "../pair/api.js";
import { h, patch } from "../pair/dom.js";
import { atSeat, back, hint, icon, named, panel } from "../parts.js";
import { place, returnTo } from "../place.js";
import { confirmed, toast } from "../popups.js";
import { rulesOf } from "../rules.js";
import { STATUSES, pictureOf } from "../verdict.js";
import { clock, dateOf, gameNumber, gameTitle, ms, ordinal, when } from "../words.js";
import { gameChart } from "./chart.js";
import { followGame, onTable, withColours } from "./follow.js";
import { putRight } from "./results.js";

const LIST = /^#\/(games|players\/[0-9]+)$/;

/** The list that this game was opened from: everyone's, or one player's. */
const listOf = ({ from }) => (LIST.test(from) && from !== "#/games" ? [from, "Player"] : ["#/games", "Games"]);

async function remove(id) {
  const [from] = listOf(place());
  if (!(await confirmed("Delete this game?", "Its verdicts and pictures go too, and cannot be brought back.", "Delete"))) return;
  await askPatiently("DELETE", `/games/${id}`);
  const list = await get(from.slice(1)).then(() => from, () => "#/games"); // It may have been that player's only game.
  returnTo(list);
  location.replace(list);
  toast("The game is deleted.");
}

function verdictLine(id, verdict) {
  const { number, time_ms, status, headline, gap_ms, draw_cards } = verdict;
  const details = [`Verdict\u00a0${number}`, clock(time_ms / 1000), gap_ms != null && `by ${ms(gap_ms)}`, draw_cards && `cards\u00a0${draw_cards.join(",\u00a0")}`];
  return h("li", { class: status }, h("a", { href: `#/games/${id}/${number}` }, pictureOf(verdict),
    h("div", {}, h("strong", {}, headline), " ", STATUSES[status] && h("span", { class: "tag" }, STATUSES[status]),
      hint(details.filter(Boolean).join(" · "))),
    icon("next")));
}

function resultPanel(game) {
  const { id, players, places, struck, settled, source } = game;
  const placed = players.map((player, index) => ({ ...player, place: places[index] })).sort((one, other) => one.place - other.place);
  return panel("Result",
    places.length > 0 && h("ol", { class: "lines places" }, placed.map((its) => h("li", {}, h("strong", {}, ordinal(its.place)), " ", named(its)))),
    struck ? hint("Struck out: it counts for nobody.") : settled ? hint("Set by hand.") : !places.length && hint("This game was not finished."),
    id && source !== "demo" && h("button", { class: "changes", onclick: () => putRight(game) }, "Put the result right"));
}

export async function gameScreen(signal, id) {
  const screen = h("div", { class: "stack" });
  await followGame(signal, screen, id, () => get(`/games/${id}`), (game) => {
    const playing = onTable(id) && !onTable(id).result;
    const entered = game.source === "entered";
    const winners = game.winners.map((seat) => atSeat(game.players, seat).name);
    const dates = entered ? [dateOf(game.started)] : [when(game.started), clock(game.length_s)];
    const facts = [game.id && game.source !== "demo" && gameNumber(game.id), rulesOf(game.rules).title, ...dates];
    patch(screen,
      h("div", { class: "heading" },
        onTable(id) && !LIST.test(place().from) ? back("#/", "Table") : back(...listOf(place())),
        h("div", {}, h("h1", { class: game.struck && "struck" }, playing ? "The game so far" : gameTitle(winners)),
          h("p", {}, facts.filter(Boolean).join(" · ")))),
      h("div", { class: "columns" },
        h("div", { class: "stack" },
          !playing && resultPanel(game),
          game.counts.length > 0 && panel(scoreTitle(game), gameChart(withColours(game, id)))),
        !entered && panel("Verdicts", game.verdicts.length
          ? h("ol", { class: "lines" }, game.verdicts.map((verdict) => verdictLine(id, verdict)))
          : hint("Nobody has slapped."))),
      id !== "live" && !onTable(id) &&
        h("div", { class: "row changes" }, h("button", { onclick: () => remove(id) }, icon("close"), "Delete this game")));
  });
  return screen;
}
