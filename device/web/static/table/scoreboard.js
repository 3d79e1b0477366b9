// Each player's cards: those left to flip, and the piles in front of them.

import { nameCard } from "../corrections.js";
import { h } from "../pair/dom.js";
import { avatar, card, named, tint } from "../parts.js";
import { fate } from "../verdict.js";
import { counted, kindName, ms, percent } from "../words.js";

function pile(game, { spot, cards, take, top }) {
  const description = `Pile ${spot}: ${top ? kindName(top.kind) : "bare"}, ${counted(cards, "card")}${take ? ", to take" : ""}`;
  return h("button", {
    class: ["pile", take && "take"], disabled: !top, "aria-label": description, title: description,
    onclick: () => nameCard(game, { spot, ...top }),
  }, top ? card(top.kind) : h("span", { class: "card bare" }),
  (take || cards > 0) && h("span", { class: "depth" }, take ? fate(game) : `×${cards}`));
}

function note({ game, visitor }, { seat, out, head_start_ms }) {
  if (game.result?.winners.includes(seat)) return "★ Winner";
  if (game.verdict?.outcome === "first" && game.verdict.seats.includes(seat)) return "★ First";
  if (out) return "Out";
  return seat === visitor ? "You" : head_start_ms > 0 && `${ms(head_start_ms)} head start`;
}

export function scoreboard({ game, visitor }) {
  const most = Math.max(1, ...game.players.map((player) => player.draw_cards));
  const { length } = game.players;
  return h("ul", { class: ["scoreboard", length === 2 && "of-two"], style: { "--players": length }, "aria-label": "Players" }, game.players.map((player) =>
    h("li", {
      class: [tint(player), player.out && "out", player.seat === visitor && "mine"],
      style: { "--share": percent(player.draw_cards / most) },
    },
      avatar(player),
      h("p", { class: "who" }, named(player), " ", h("small", {}, note({ game, visitor }, player))),
      player.draw_cards != null &&
        h("p", { class: "count" }, h("strong", {}, player.draw_cards), h("span", { class: "unseen" }, " cards to flip")),
      h("div", { class: "piles" }, game.piles.filter(({ seat }) => seat === player.seat).map((its) => pile(game, its))))));
}
