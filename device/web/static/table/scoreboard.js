// Each player's cards: those left to flip, and the piles in front of them. With no cards, it is each player's tally.

import { hasCards, nameCard, scoreOf } from "../corrections.js";
import { mayChange } from "../live.js";
import { h } from "../pair/dom.js";
import { avatar, card, named, tint } from "../parts.js";
import { counted, kindName, percent, plural } from "../words.js";

const FAULTS = { slip: "Slip", early: "Early" };
const SHORT_NAME = 7; // Letters that fit four times across the narrowest phone.

const thisRound = ({ recent, verdict }) => (verdict ? [...recent, verdict] : []);

/** What is to be done with the piles that were won. */
export const takeLabel = (game) => thisRound(game).findLast((verdict) => verdict.take_label)?.take_label ?? "Take";

function pile(game, { spot, cards, take, top, doubt }) {
  const size = `${doubt ? "about " : ""}${counted(cards, "card")}`;
  const description = `Pile ${spot}: ${top ? kindName(top.kind) : "bare"}, ${size}${take ? ", to take" : ""}`;
  return h("button", {
    class: ["pile", take && "take"], disabled: !top || !mayChange(), "aria-label": description, title: description,
    onclick: () => nameCard(game, { spot, ...top }),
  }, top ? card(top.kind) : h("span", { class: "card bare" }),
  !take && (cards > 0 || doubt) && h("span", { class: "depth" }, cards, doubt && "?"));
}

/** The one thing most worth saying about a player, and how loudly. */
function note(game, player) {
  const { seat, out, doubt } = player;
  const fault = thisRound(game).findLast((its) => FAULTS[its.outcome] && its.status !== "undone" && its.seats.includes(seat));
  if (game.result?.winners.includes(seat)) return ["good", "Won"];
  if (out) return ["plain", "Out"];
  if (game.turn === seat && !game.result) return ["good", game.chances ? `${game.chances} to go` : "Turn"];
  if (fault && game.fresh) return ["bad", FAULTS[fault.outcome]];
  if (doubt) return ["doubt", "unsure"];
  return [null, plural(scoreOf(player), hasCards(game) ? "card" : "first")];
}

function tile(game, player, visitor, share) {
  const [kind, text] = note(game, player);
  const piles = game.piles.filter(({ seat }) => seat === player.seat);
  const won = game.fresh && game.verdict?.status !== "undone" && ["win", "tie", "first"].includes(game.verdict?.outcome);
  return h("li", {
    class: [
      tint(player), player.out && "out", player.seat === visitor && "mine", player.seat === game.turn && "turn",
      won && game.verdict.seats.includes(player.seat) && "won",
    ],
    style: { "--share": percent(share) },
  },
  h("p", { class: "who" }, avatar(player), named(player), player.seat === visitor && h("span", { class: "you" }, " You")),
  h("p", { class: ["count", player.doubt && "in-doubt"] }, h("strong", {}, scoreOf(player), player.doubt && "?"), " ", h("small", { class: kind }, text)),
  piles.length > 0 && h("div", { class: "piles" }, piles.map((its) => pile(game, its))));
}

const sharedPile = (game, its) => h("li", { class: "middle" },
  h("p", { class: "who" }, h("span", { class: "name" }, "Pile")),
  h("p", { class: ["count", its.doubt && "in-doubt"] }, h("strong", {}, its.cards, its.doubt && "?"), " ", h("small", {}, plural(its.cards, "card"))),
  h("div", { class: "piles" }, pile(game, its)));

export function scoreboard({ game, visitor }) {
  const most = Math.max(1, ...game.players.map(scoreOf));
  const tiles = [
    ...game.players.map((player) => tile(game, player, visitor, scoreOf(player) / most)),
    ...game.piles.filter(({ seat }) => !seat).map((its) => sharedPile(game, its)),
  ];
  const across = tiles.length > 4 ? Math.ceil(tiles.length / 2) : tiles.length;
  const long = game.players.some(({ name }) => name.length > SHORT_NAME);
  return h("ul", {
    class: [`scoreboard of-${tiles.length}`, long && "long-names"], style: { "--tiles": tiles.length, "--across": across }, "aria-label": "Players",
  }, tiles);
}
