// The referee's question about a count in doubt. Any number of players may be the answer.

import { correct } from "./corrections.js";
import { watch } from "./live.js";
import { Refusal } from "./pair/api.js";
import { h } from "./pair/dom.js";
import { avatar, named } from "./parts.js";
import { formDialog, saveButton } from "./popups.js";

const TITLES = { "has-cards": "Who still has cards?", "most-cards": "Who has the most cards?" };

export async function answerQuestion(game) {
  const boxes = game.players.map(({ seat }) => h("input", { type: "checkbox", value: seat }));
  const list = h("div", { class: "seats" }, game.players.map((player, index) =>
    h("label", { class: "button choice" }, avatar(player), named(player), boxes[index])));
  const open = new AbortController();
  const closed = formDialog(TITLES[game.question] ?? "Who?", [list, saveButton("That's everyone")], () => {
    const seats = boxes.filter(({ checked }) => checked).map(({ value }) => Number(value));
    if (!seats.length) throw new Refusal("Tick at least one player.");
    return correct(game, { type: "answer", seats });
  });
  // The table may answer first, with its buttons.
  watch(open.signal, (state) => (state.game?.key !== game.key || state.game.question !== game.question) && list.closest("dialog").close());
  await closed;
  open.abort();
}
