// In the demo, a visitor takes a seat and plays it by touch or by key.

import { live, watch } from "../live.js";
import { post } from "../pair/api.js";
import { BUTTONS } from "../pair/buttons.js";
import { h } from "../pair/dom.js";
import { art, avatar, hint, named, tint } from "../parts.js";
import { dialog } from "../popups.js";

// Keys go by position, so that the callouts lie under three fingers on any keyboard.
const PAD = [
  { button: "bananas", code: "KeyJ", pair: "Red and blue monkeys with the same number" },
  { button: "gator", code: "KeyK", pair: "A gator and a monkey with its number, or the wild gator and any monkey" },
  { button: "splat", code: "KeyL", pair: "A fresh banana and a rotten one" },
  { button: "slap", code: "Space" },
];
const keyName = (code) => code.replace("Key", "");

async function takeSeat({ players }) {
  const seat = await dialog("Take a seat",
    h("p", {}, "Your cards are flipped for you. When two top cards match, slap, and press their callout."),
    h("ul", { class: "pairs" }, PAD.filter(({ pair }) => pair).map(({ button, pair }) =>
      h("li", {}, art(button), h("p", {}, h("strong", {}, BUTTONS[button]), " ", pair)))),
    hint("A wrong slap costs a card. Choose a seat to start a new game."),
    h("div", { class: "seats" }, players.map((player) =>
      h("button", { value: player.seat, class: "choice" }, avatar(player), named(player)))));
  if (!seat) return;
  await post("/demo/game", { seat: Number(seat) });
  scrollTo(0, 0);
}

export function seatOffer({ game, visitor }) {
  const start = (seat) => () => post("/demo/game", { seat });
  if (!game) return null;
  if (!visitor) return h("button", { class: "primary invitation", onclick: () => takeSeat(game) }, "Take a seat and play");
  return h("div", { class: "pair-up" },
    h("button", { class: game.result && "primary", onclick: start(visitor) }, "New game"),
    h("button", { onclick: start(null) }, "Leave seat"));
}

function padButton({ button, code }, signal) {
  const press = () => {
    element.animate({ filter: ["brightness(.55)", "none"] }, 200);
    return post("/demo/press", { button });
  };
  // A click comes only on release, which is too late in a race. One with no pointer is Enter, or a screen reader.
  const element = h("button", {
    class: button, "aria-keyshortcuts": keyName(code), onpointerdown: press,
    onclick: (event) => event.detail === 0 && press(), oncontextmenu: () => false,
  }, button !== "slap" && art(button), BUTTONS[button], h("kbd", { "aria-hidden": true }, keyName(code)));

  function onKey(event) {
    const chord = event.ctrlKey || event.metaKey || event.altKey;
    if (event.code !== code || chord || !live.state?.visitor || document.querySelector("dialog")) return;
    event.preventDefault(); // Space would also scroll, and press whichever button has the focus.
    if (event.type === "keydown" && !event.repeat) press();
  }
  addEventListener("keydown", onKey, { signal });
  addEventListener("keyup", onKey, { signal });
  return element;
}

export function visitorPad(signal) {
  const pad = h("div", { role: "group", "aria-label": "Your buttons", hidden: true }, PAD.map((its) => padButton(its, signal)));
  watch(signal, ({ visitor }) => {
    pad.hidden = !visitor;
    pad.className = `pad ${visitor ? tint({ seat: visitor }) : ""}`;
  });
  return pad;
}
