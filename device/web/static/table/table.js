// The live table: the verdict, the camera's view, and beside them whatever the moment calls for.

import { at, cameraView, outlines, zoom } from "../camera.js";
import { nameCard } from "../corrections.js";
import { fitter } from "../fit.js";
import { watch } from "../live.js";
import { h, patch } from "../pair/dom.js";
import { atSeat, named, tint } from "../parts.js";
import { buttonBoard } from "../setup/button-test.js";
import { lesson, newPictures } from "../setup/deck.js";
import { startButton, whoPlays } from "../setup/seats.js";
import { fate } from "../verdict.js";
import { controls } from "./controls.js";
import { headline } from "./headline.js";
import { scoreboard } from "./scoreboard.js";
import { seatOffer, visitorPad } from "./visitor.js";

function overlay({ game, spots, seats }) {
  if (!game) {
    return spots.map(({ seat, x, y }) => atSeat(seats, seat) &&
      h("p", { class: `label spot ${tint(atSeat(seats, seat))}`, style: at(x, y) }, named(atSeat(seats, seat))));
  }
  const piles = game.piles.filter(({ top }) => top?.corners).map(({ spot, seat, take, top }) =>
    ({ ...top, spot, tint: tint(atSeat(game.players, seat)), mark: take && fate(game) }));
  return outlines(piles, (pile) => nameCard(game, pile));
}

function aside(state) {
  if (state.game) return [scoreboard(state), controls(state.game)];
  if (state.teaching) return lesson(state.teaching);
  if (state.buttons) return buttonBoard(state);
  const tooFew = state.seats.filter(({ joined }) => joined).length < 2;
  return state.mode === "play" && whoPlays(state, state.phase === "lobby" && startButton("Start", tooFew));
}

const offer = (state) => (state.mode === "demo" ? seatOffer(state) : state.phase === "over" && startButton("Rematch"));

export async function tableScreen(signal) {
  const verdict = h("section", { class: "verdict", "aria-label": "Verdict" });
  const marks = h("div", { class: "overlay" });
  const side = h("div", { class: "side" });
  const offers = h("div", { class: "offers" });
  const pictures = h("div", { class: "pictures" });
  const fitVerdict = fitter(verdict, () => verdict.querySelector(".words"));
  const table = h("div", { class: "table" }, h("h1", { class: "unseen" }, "The table"), verdict, pictures,
    h("div", { class: "view crop" }, cameraView(signal, marks)), h("div", { class: "beside" }, side, offers, visitorPad(signal)));
  let closest = Infinity;
  watch(signal, (state) => {
    patch(verdict, headline(state));
    patch(marks, !state.teaching && overlay(state));
    patch(side, aside(state));
    patch(offers, offer(state));
    patch(pictures, newPictures(state));
    // Once a pile has crept to the edge the view stays wide, or it would jump back and forth.
    const fits = zoom(state.camera, state.game?.piles.map(({ x }) => x));
    closest = state.game?.round ? Math.min(closest, fits) : Infinity;
    table.style.setProperty("--zoom", Math.min(closest, fits));
    table.classList.toggle("seated", Boolean(state.visitor));
    table.classList.toggle("between-games", !state.game);
    table.classList.toggle("blind", !state.camera || Boolean(state.buttons));
    fitVerdict();
  });
  return table;
}
