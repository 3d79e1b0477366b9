// What the top of the table says. Until a claim is ruled on, it says nothing about the cards.

import { give, undecided } from "../corrections.js";
import { h } from "../pair/dom.js";
import { art, atSeat, icon, tint } from "../parts.js";
import { rulesOf } from "../rules.js";
import { STATUSES, banner, verdictBanner } from "../verdict.js";
import { counted, ms } from "../words.js";

const BETWEEN_GAMES = {
  starting: "Waking up…",
  lobby: "Who's playing?",
  practice: "Practice",
  spots: "Place the piles",
  teaching: "Learning a deck",
  "button-test": "Button test",
};

const quietly = (headline, picture, action, text) => banner({ mood: "quiet", picture: art(picture), headline, text, action });

function photoFinishLink({ id }, { number, gap_ms }) {
  return h("a", { class: "button", href: `#/games/${id ?? "live"}/${number}` },
    gap_ms == null && icon("camera"), "Photo finish", gap_ms != null && h("span", { class: "gap" }, ` ${ms(gap_ms)}`));
}

/** The slips and early slaps of this round that a later verdict has pushed off the screen. */
const earlierFaults = ({ recent }) => recent
  .filter(({ outcome, status }) => status !== "undone" && ["slip", "early"].includes(outcome))
  .map((its) => its.headline).join(" ");

/** In the winners' colours and gold. The places are spread by the golden ratio, so that every redraw gives the same ones. */
function confetti({ key, players, result }) {
  const tints = [...result.winners.map((seat) => tint(atSeat(players, seat))), "seat-yellow", "seat-white"];
  return h("div", { class: "confetti", "data-key": key, "aria-hidden": true }, Array.from({ length: 36 }, (_, index) =>
    h("i", { class: tints[index % tints.length], style: { "--x": (index * 0.618) % 1, "--late": index / 36 } })));
}

/** The status line says how to answer it. */
const challenge = ({ label }, chances) =>
  [label, " ", h("span", { class: "chances" }, Array.from({ length: chances }, () => h("i")), `${counted(chances, "chance")} left`)];

/** On a short screen a visitor's corrections are out of sight, so this one stands beside the words that ask for it. */
const decideButton = (game) =>
  h("button", { class: "button primary decide changes", onclick: () => give(game, game.verdict) }, icon("give"), "Decide");

/** In a game of turns, between verdicts. The last one is still named, since Undo would act on it. */
function turnBanner({ rules, players, turn, chances, verdict }, action) {
  const player = atSeat(players, turn);
  return banner({
    key: "turn", mood: "quiet turn", picture: icon("player", `art ${tint(player)}`), headline: `${player.name}'s turn`, action,
    tag: verdict && `${STATUSES[verdict.status] ?? "Last"}: ${verdict.headline}`,
    text: chances && challenge(rulesOf(rules).challenge, chances),
  });
}

export function headline({ phase, game, visitor }) {
  if (!game) return quietly(BETWEEN_GAMES[phase] ?? "Slapref", phase === "lobby" ? "cheer" : "calm");
  const { verdict, fresh, result, paused } = game;
  const action = verdict && [visitor && !result && undecided(verdict) && decideButton(game), photoFinishLink(game, verdict)];
  if (result && !result.winners.length) return banner({ key: "no winner", mood: "void", picture: art("oops"), headline: result.text, action });
  if (result) return [banner({ key: "result", mood: "result", picture: art("crown"), headline: result.text, action }), confetti(game)];
  if (paused && !(verdict && (fresh || verdict.status !== "stands"))) return quietly("Paused", "calm", action);
  if (game.turn && !(verdict && fresh)) return turnBanner(game, action);
  if (!verdict) return quietly("Game on!", "cheer", null, rulesOf(game.rules).how);
  return verdictBanner(verdict, { stale: !fresh, tag: earlierFaults(game), action });
}
