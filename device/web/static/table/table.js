// The live table: the verdict, the camera's view, and beside them whatever the moment calls for.

import { at, cameraView, outlines, zoom } from "../camera.js";
import { nameCard } from "../corrections.js";
import { watch } from "../live.js";
import { h, patch } from "../pair/dom.js";
import { atSeat, named, tint } from "../parts.js";
import { buttonBoard } from "../setup/button-test.js";
import { lesson, newPictures } from "../setup/deck.js";
import { startButton, whoPlays } from "../setup/seats.js";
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
    ({ ...top, spot, tint: tint(atSeat(game.players, seat)), mark: take && "Take" }));
  return outlines(piles, (pile) => nameCard(game, pile));
}

function aside(state) {
  if (state.game) return [scoreboard(state), controls(state.game)];
  if (state.teaching) return lesson(state.teaching);
  if (state.buttons) return buttonBoard(state);
  const tooFew = state.seats.filter(({ joined }) => joined).length < 2;
  return state.mode === "play" && whoPlays(state, state.phase === "lobby" && startButton("Start", tooFew));
}

function offer(state) {
  if (state.mode === "demo") return seatOffer(state);
  return [state.phase === "over" && startButton("Rematch"), newPictures(state)];
}

export async function tableScreen(signal) {
  const verdict = h("section", { class: "verdict", "aria-label": "Verdict" });
  const marks = h("div", { class: "overlay" });
  const side = h("div", { class: "side" });
  const offers = h("div", { class: "offers" });
  const table = h("div", { class: "table" }, h("h1", { class: "unseen" }, "The table"), verdict,
    h("div", { class: "view crop" }, cameraView(signal, marks)), h("div", { class: "beside" }, side, offers, visitorPad(signal)));
  watch(signal, (state) => {
    patch(verdict, headline(state));
    patch(marks, !state.teaching && overlay(state));
    patch(side, aside(state));
    patch(offers, offer(state));
    table.style.setProperty("--zoom", zoom(state.camera, state.game?.piles.map(({ x }) => x)));
    table.classList.toggle("seated", Boolean(state.visitor));
    table.classList.toggle("between-games", !state.game);
    table.classList.toggle("blind", !state.camera || Boolean(state.buttons));
  });
  return table;
}
