// Putting the referee right. Play goes on while a dialog is open, so each request names the game, and the verdict or
// card, that was on screen when it was begun.

import { live, watch } from "./live.js";
import { get, post } from "./pair/api.js";
import { h, patch } from "./pair/dom.js";
import { atSeat, avatar, captionedCard, hint, icon, named } from "./parts.js";
import { confirmed, dialog, formDialog, saveButton, toast } from "./popups.js";
import { rulesOf } from "./rules.js";
import { kindName } from "./words.js";

const underWay = new Set();

/** The second tap of a double tap is dropped, so that its refusal does not hide what the first one did. */
export async function correct(game, correction) {
  const body = { game: game.key, revision: game.revision, ...correction };
  const key = JSON.stringify(body);
  if (underWay.has(key)) return;
  underWay.add(key);
  const { text, saved } = await post("/corrections", body).finally(() => underWay.delete(key));
  toast(saved ? text : `${text} It is not on the disk yet.`, saved ? "tick" : "warning");
}

/** For a correction that no verdict since can have made stale. */
const asItIsNow = (game) => (live.state.game?.key === game.key ? live.state.game : game);

/** A later verdict does not make a choice about this one stale, but another phone's change to it does. */
async function ifUnchanged(game, verdict) {
  const now = asItIsNow(game);
  if (now.revision === game.revision) return game;
  const gist = ({ status, outcome, seats }) => String([status, outcome, seats]);
  return gist(await get(`/games/live/verdicts/${verdict.number}`)) === gist(verdict) ? now : game;
}

export const hasCards = (game) => rulesOf(game.rules).piles !== "none";
export const scoreTitle = (game) => (hasCards(game) ? "Cards in hand" : "Times first");
export const scoreOf = ({ draw_cards, tally }) => draw_cards ?? tally;
export const undecided = (verdict) => verdict?.outcome === "void" && verdict.status === "stands";

const playerButton = (player, disabled) => h("button", { value: player.seat, class: "choice", disabled }, avatar(player), named(player));

/** A fault that is given to the player who made it becomes their win. Given to anyone else, it is that player's fault. */
function faultChoices({ players }, { outcome, seats }) {
  const blamed = atSeat(players, seats[0]);
  return [
    h("button", { value: blamed.seat, class: "choice primary" }, avatar(blamed), h("span", {}, named(blamed), " was right, and wins")),
    h("h3", {}, outcome === "slip" ? "Or it was this player's slip" : "Or this player was too early"),
    players.filter((player) => player !== blamed).map((player) => playerButton(player)),
  ];
}

function winnerChoices({ players }, verdict) {
  const won = ["win", "first"].includes(verdict.outcome) && verdict.status !== "undone";
  return [
    players.map((player) => playerButton(player, won && String(verdict.seats) === String(player.seat))),
    undecided(verdict) && h("button", { value: "nobody" }, "Nobody"),
  ];
}

export async function give(game, verdict) {
  const fault = ["slip", "early"].includes(verdict.outcome);
  const choice = await dialog(fault ? "What really happened?" : undecided(verdict) ? "Who gets it?" : "Give the win to…",
    hint(verdict.headline, " ", verdict.detail), (fault ? faultChoices : winnerChoices)(game, verdict));
  if (!choice) return;
  const correction = choice === "nobody" ? { type: "undo" } : { type: "give", seat: Number(choice) };
  await correct(await ifUnchanged(game, verdict), { ...correction, verdict: verdict.number });
}

/** Undo acts only on the verdict that is shown, and Redo appears in another place, so a double tap does one thing. */
export function verdictButtons(game, verdict) {
  const undone = verdict?.status === "undone";
  const aimed = (type) => () => correct(game, { type, verdict: verdict.number });
  return [
    h("button", { disabled: !verdict || undone, onclick: aimed("undo") }, icon("undo"), "Undo"),
    undone
      ? h("button", { class: "primary", onclick: aimed("redo") }, icon("redo"), "Redo")
      : h("button", { class: undecided(verdict) && "primary", disabled: !verdict, onclick: () => give(game, verdict) },
        icon("give"), undecided(verdict) ? "Decide" : "Give"),
  ];
}

export async function nameCard(game, { spot, card, kind }) {
  const choice = await dialog(game.piles.length > 1 ? `What is on pile ${spot}?` : "What is on the pile?",
    hint(kind ? `The referee read it as ${kindName(kind)}.` : "The referee could not read it."),
    h("div", { class: "kinds" }, game.kinds.map((its) =>
      h("button", { value: its, autofocus: its === kind }, captionedCard(its)))));
  if (choice) await correct(asItIsNow(game), { type: "name-card", card, kind: choice });
}

/** One count in the dialog. Until it is typed in, it follows the game. `was` is what it said before that. */
function counter(label, place, read) {
  const input = h("input", { type: "number", inputmode: "numeric", min: 0, required: true, oninput: () => (typed = true) });
  let [typed, was] = [false, null];
  return {
    input,
    row: h("label", { class: "counter" }, label, input),
    follow(game) {
      if (!typed && was !== read(game)) input.value = was = read(game);
    },
    catchUp: (game) => (was = read(game)),
    change: () => (typed ? { ...place, cards: input.valueAsNumber, was } : []),
  };
}

export async function fixCounts(opened) {
  const { players, piles } = opened;
  const draws = players.map((player, index) =>
    counter([avatar(player), named(player)], { seat: player.seat }, (game) => scoreOf(game.players[index])));
  const faceUp = piles.map(({ spot, seat }, index) => counter(
    seat ? [h("strong", {}, `Pile ${spot} `), named(atSeat(players, seat))] : h("strong", {}, "The pile"),
    { spot }, (game) => game.piles[index].cards));
  const counters = [...draws, ...faceUp];
  const total = hint();
  const open = new AbortController();
  let game = opened;

  const sum = () => counters.reduce((cards, { input }) => cards + (input.valueAsNumber || 0), 0);
  const addUp = () => patch(total, game.cards && `These add up to ${sum()}, of the deck's ${game.cards} cards.`);
  watch(open.signal, (state) => {
    if (state.game?.key === opened.key) game = state.game;
    for (const its of counters) its.follow(game);
    addUp();
  });

  async function save() {
    const changes = { draw_cards: draws.flatMap((its) => its.change()), piles: faceUp.flatMap((its) => its.change()) };
    if (!changes.draw_cards.length && !changes.piles.length) return;
    // If play has overtaken a typed count, the referee says so once. Saving again then means it.
    await correct(game, { type: "counts", ...changes }).finally(() => counters.forEach((its) => its.catchUp(game)));
  }

  await formDialog("Fix a count", [
    h("div", { class: "stack", oninput: addUp },
      h("h3", {}, scoreTitle(game)), draws.map(({ row }) => row),
      piles.length > 0 && h("h3", {}, "Cards face up"), faceUp.map(({ row }) => row)),
    total, saveButton(),
  ], save);
  open.abort();
}

export async function endGame(game) {
  const consequence = hasCards(game) ? "Whoever has the most cards in hand wins." : "Whoever was first most often wins.";
  if (await confirmed("End the game now?", consequence, "End the game")) await correct(asItIsNow(game), { type: "end" });
}
