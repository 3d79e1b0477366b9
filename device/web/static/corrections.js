// Putting the referee right. Each names the verdict or card that was on screen, since play goes on meanwhile.

import { post } from "./pair/api.js";
import { h } from "./pair/dom.js";
import { atSeat, avatar, captionedCard, hint, icon, named } from "./parts.js";
import { confirmed, dialog, toast } from "./popups.js";
import { briefly } from "./verdict.js";
import { kindName } from "./words.js";

export const correct = (correction) => post("/corrections", correction);

const undecided = (verdict) => verdict?.outcome === "void" && verdict.status === "stands";

async function give(game, verdict) {
  const choice = await dialog(undecided(verdict) ? "Who gets it?" : "Give this verdict to…",
    hint(briefly(verdict)),
    game.players.map((player) => h("button", { value: player.seat, class: "choice" }, avatar(player), named(player))),
    undecided(verdict) && h("button", { value: "nobody" }, "Nobody"));
  if (choice === "nobody") await correct({ type: "undo", verdict: verdict.number });
  else if (choice) await correct({ type: "give", seat: Number(choice), verdict: verdict.number });
}

export function giveButton(game, verdict) {
  const attributes = { class: undecided(verdict) && "primary", disabled: !verdict, onclick: () => give(game, verdict) };
  return h("button", attributes, icon("give"), undecided(verdict) ? "Decide" : "Give");
}

/** With no number, it takes back the last verdict that stands. */
export const undoButton = (number, disabled) =>
  h("button", { disabled, onclick: () => correct({ type: "undo", verdict: number }) }, icon("undo"), "Undo");

export async function nameCard(game, { spot, card, kind }) {
  const choice = await dialog(`What is on pile ${spot}?`,
    hint(kind ? `The referee read it as ${kindName(kind)}.` : "The referee could not read it."),
    h("div", { class: "kinds" }, game.kinds.map((its) =>
      h("button", { value: its, autofocus: its === kind }, captionedCard(its)))));
  if (!choice) return;
  await correct({ type: "name-card", card, kind: choice });
  toast(`That card is now ${kindName(choice)}.`);
}

function counter(label, cards, correction) {
  const input = h("input", { type: "number", inputmode: "numeric", min: 0, max: 500, required: true, value: cards });
  return {
    row: h("label", { class: "counter" }, label, input),
    save: () => input.valueAsNumber !== cards && correct({ ...correction, cards: input.valueAsNumber }),
  };
}

export async function fixCounts({ players, piles }) {
  const draws = players.map((player) =>
    counter([avatar(player), named(player)], player.draw_cards, { type: "draw-cards", seat: player.seat }));
  const faceUp = piles.map(({ spot, seat, cards }) =>
    counter([h("strong", {}, `Pile ${spot} `), named(atSeat(players, seat))], cards, { type: "pile", spot }));
  const saved = await dialog("Fix a count",
    h("h3", {}, "Cards left to flip"), draws.map(({ row }) => row),
    h("h3", {}, "Cards face up"), faceUp.map(({ row }) => row),
    h("button", { value: "save", class: "primary" }, "Save"));
  if (saved) for (const { save } of [...draws, ...faceUp]) await save();
}

export async function endGame() {
  if (await confirmed("End the game now?", "Whoever has the most cards left to flip wins.", "End the game")) {
    await correct({ type: "end" });
  }
}
