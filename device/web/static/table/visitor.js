// In the demo, a visitor takes a seat and plays it by touch or by key.

import { live, watch } from "../live.js";
import { post } from "../pair/api.js";
import { h, patch, show } from "../pair/dom.js";
import { atSeat, avatar, fan, hint, icon, named, tint } from "../parts.js";
import { formDialog } from "../popups.js";
import { games, rulesOf } from "../rules.js";
import { rulesCard } from "./help.js";

// Keys go by position, so that the callouts lie under three fingers on any keyboard.
const SLAP_KEY = "Space";
const CALLOUT_KEYS = ["KeyJ", "KeyK", "KeyL"];
const keyName = (code) => code.replace("Key", "");

export const newDemoGame = (seat, game) => post("/demo/game", { seat, game });

export function chooseDemoGame(current) {
  const playable = games.filter(({ piles }) => piles !== "none");
  const [tabs, rules] = [h("div", { class: "tabs", role: "group", "aria-label": "Game" }), h("div", { class: "stack" })];
  let chosen;

  function choose(name) {
    chosen = name;
    patch(tabs, playable.map((game) =>
      h("button", { type: "button", "aria-pressed": game.name === chosen, onclick: () => choose(game.name) }, game.title)));
    show(rules, rulesCard(chosen));
  }
  choose(current?.rules ?? playable[0].name);
  return formDialog("Take a seat", [
    playable.length > 1 && tabs, rules,
    hint("Your cards are flipped for you. Choose a seat to start."),
    h("div", { class: "seats" }, live.state.seats.map((player) =>
      h("button", { value: player.seat, class: "choice" }, avatar(player), named(player)))),
    h("button", { value: "watch" }, "Just watch"),
  ], (seat) => newDemoGame(Number(seat) || null, chosen));
}

/** There is always a way to another game. During a visitor's own, it is in the menu, away from their fingers. */
export function seatOffer({ game, visitor }) {
  const over = !game || game.result;
  if (visitor && !over) return null;
  const again = (seat, label, kind) =>
    h("button", { class: kind, onclick: () => newDemoGame(seat, game?.rules) }, icon("play"), label);
  const choose = (label, kind) => h("button", { class: kind, onclick: () => chooseDemoGame(game) }, label);
  if (visitor) return [again(visitor, "Play again", "primary invitation"), choose("Change")];
  return [choose(over ? "Take a seat" : "Take a seat and play", "primary invitation"), over && again(null, "Watch")];
}

export function visitorPad(signal) {
  const pad = h("div", { role: "group", "aria-label": "Your buttons", hidden: true });
  const keys = new Map();

  function padButton({ button, label, cards }, code) {
    const press = () => {
      element.animate({ filter: ["brightness(.55)", "none"] }, 200);
      return post("/demo/press", { button });
    };
    keys.set(code, press);
    // A click comes only on release, which is too late in a race. A click with no pointer is Enter, or a screen reader.
    const element = h("button", {
      class: code === SLAP_KEY ? "slap" : "callout", "aria-keyshortcuts": keyName(code), onpointerdown: press,
      onclick: (event) => event.detail === 0 && press(), oncontextmenu: () => false,
    }, cards.length > 0 && fan(cards), h("span", {}, label), h("kbd", { "aria-hidden": true }, keyName(code)));
    return element;
  }

  function onKey(event) {
    const chord = event.ctrlKey || event.metaKey || event.altKey;
    if (!keys.has(event.code) || chord || pad.hidden || document.querySelector("dialog")) return;
    event.preventDefault(); // Space would also press whichever button has the focus.
    if (event.type === "keydown" && !event.repeat) keys.get(event.code)();
  }
  addEventListener("keydown", onKey, { signal });
  addEventListener("keyup", onKey, { signal });

  watch(signal, ({ visitor, game }) => {
    pad.hidden = !visitor || !game || Boolean(game.result) || live.viewOnly;
    if (pad.hidden) return;
    pad.className = `pad ${tint(atSeat(game.players, visitor))}`;
    if (pad.dataset.rules === game.rules) return;
    pad.dataset.rules = game.rules;
    keys.clear();
    const { buttons } = rulesOf(game.rules);
    show(pad, buttons.filter(({ button }) => button !== "slap").map((its, index) => padButton(its, CALLOUT_KEYS[index])),
      padButton(buttons.find(({ button }) => button === "slap"), SLAP_KEY));
  });
  return pad;
}
