// The live table: the verdict, the camera's view, and whatever the moment calls for. In a game it all fits on the
// screen, and the view takes the room that is left.

import { at, cameraView, mostZoom, outlines } from "../camera.js";
import { nameCard } from "../corrections.js";
import { lessonPanel } from "../decks/lesson.js";
import { newPictures } from "../decks/new-pictures.js";
import { eventStrip } from "../event/seating.js";
import { fitter } from "../fit.js";
import { live, mayChange, watch } from "../live.js";
import { h, patch } from "../pair/dom.js";
import { atSeat, named, tint } from "../parts.js";
import { rulesOf } from "../rules.js";
import { buttonBoard } from "../setup/button-test.js";
import { controls } from "./controls.js";
import { headline } from "./headline.js";
import { rulesCard } from "./help.js";
import { changeNextGame, lobby, startButton } from "./lobby.js";
import { scoreboard, takeLabel } from "./scoreboard.js";
import { seatOffer, visitorPad } from "./visitor.js";

function overlay({ game, spots, seats }) {
  if (!game) {
    return spots.map(({ seat, x, y }) => {
      const owner = atSeat(seats, seat);
      return h("p", { class: ["label spot", owner ? tint(owner) : "seat-white"], style: at(x, y) }, owner ? named(owner) : "The pile");
    });
  }
  const piles = game.piles.filter(({ top }) => top?.corners).map(({ spot, seat, take, top }) =>
    ({ ...top, spot, alone: !seat, tint: seat ? tint(atSeat(game.players, seat)) : "seat-white", mark: take && !game.result && takeLabel(game) }));
  return outlines(piles, mayChange() && ((pile) => nameCard(game, pile)));
}

function aside(state) {
  if (state.game) return [scoreboard(state), controls(state)];
  if (state.buttons) return buttonBoard(state);
  const rules = h("section", { class: "panel stack how-to-play", "aria-label": "How to play" }, rulesCard(state.rules));
  if (state.phase === "practice") return rules;
  return state.mode === "play" && state.phase === "lobby" && [lobby(state), rules];
}

function offer(state) {
  if (state.mode === "demo") return seatOffer(state);
  if (state.phase === "over") return [startButton(state, state.rules === state.game.rules ? "Rematch" : rulesOf(state.rules).title), h("button", { onclick: changeNextGame }, "Change")];
  return state.phase === "lobby" && startButton(state, "Start");
}

/** The camera's view, with its sides cut off as far as that makes the piles bigger. */
function fittedView(signal, marks) {
  const view = h("div", { class: "view" }, h("div", { class: "crop" }, cameraView(signal, marks)));
  let [most, key] = [1, null];
  let room = { width: 1, height: 1 };

  function fit() {
    const { camera } = live.state;
    const shape = camera ? camera.width / camera.height : 16 / 9;
    view.style.setProperty("--shape", shape);
    view.style.setProperty("--zoom", Math.max(1, Math.min(most, shape * room.height / room.width || 1)));
  }
  const observer = new ResizeObserver(([{ contentRect }]) => {
    room = contentRect;
    fit();
  });
  observer.observe(view);
  signal.addEventListener("abort", () => observer.disconnect());
  watch(signal, ({ game }) => {
    // Within a game the view only widens, or it would jump back and forth as a pile creeps.
    most = Math.min(game?.key === key ? most : Infinity, mostZoom(game?.piles.map(({ x }) => x)));
    key = game?.key;
    fit();
  });
  return view;
}

export async function tableScreen(signal) {
  const verdict = h("section", { class: "verdict", "aria-label": "Verdict" });
  const marks = h("div", { class: "overlay" });
  const side = h("div", { class: "side" });
  const offers = h("div", { class: "offers changes" });
  const pictures = h("div", { class: "pictures changes" });
  const fitVerdict = fitter(verdict, () => verdict.querySelector(".words"));
  const table = h("div", { class: "table" }, h("h1", { class: "unseen" }, "The table"), verdict, pictures,
    fittedView(signal, marks), h("div", { class: "beside" }, lessonPanel(signal), eventStrip(signal), side, offers, visitorPad(signal)));
  watch(signal, (state) => {
    patch(verdict, headline(state));
    patch(marks, !state.teaching && overlay(state));
    patch(side, aside(state));
    patch(offers, offer(state));
    patch(pictures, newPictures(state));
    table.classList.toggle("seated", Boolean(state.visitor));
    table.classList.toggle("between-games", !state.game);
    table.classList.toggle("blind", !state.camera || Boolean(state.buttons) || state.phase === "practice" || state.game?.piles.length === 0);
    fitVerdict();
  });
  return table;
}
