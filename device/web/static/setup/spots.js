// Aiming the camera, and dragging each pile's spot to its place.

import { at, cameraView } from "../camera.js";
import { live, watch } from "../live.js";
import { put } from "../pair/api.js";
import { h, patch } from "../pair/dom.js";
import { empty, hint, named, panel, tint } from "../parts.js";
import { toast, warn } from "../popups.js";
import { rulesOf } from "../rules.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const STEP = 0.01;
const LONG_STEP = 0.05;
const MARGIN = 0.04;
const MIDDLE = { name: "The pile", colour: "white" };

/** The referee's spots if it has them, or else a ring to start from. */
function startingSpots({ seats, spots, rules }) {
  const joined = seats.filter((seat) => seat.joined);
  const { piles } = rulesOf(rules);
  if (joined.length < 2 || piles === "none") return [];
  if (piles === "shared") return [{ owner: MIDDLE, x: spots[0]?.x ?? 0.5, y: spots[0]?.y ?? 0.5 }];
  const owners = joined.flatMap((seat) => (joined.length === 2 ? [seat, seat] : seat));
  return owners.map((owner, index) => {
    const turn = (2 * Math.PI * (index + 0.5)) / owners.length;
    const { x, y } = spots.length === owners.length ? spots[index] : { x: 0.5 - 0.28 * Math.sin(turn), y: 0.5 + 0.3 * Math.cos(turn) };
    return { owner, x, y };
  });
}

function handle({ owner, x, y }, index) {
  const where = `${Math.round(100 * x)}% across, ${Math.round(100 * y)}% down`;
  return h("button", {
    class: `handle ${tint(owner)}`, style: at(x, y), "data-index": index,
    "aria-label": `Pile ${index + 1}, ${owner.name}: ${where}`, "aria-describedby": "how-to-move",
  }, h("span", { class: "token" }, index + 1), named(owner));
}

export async function spotsScreen(signal) {
  if (live.state.buttons_only) return empty("calm", "Slapref is running with buttons only, so there is no camera to aim.");
  const overlay = h("div", { class: "overlay" });
  const actions = h("div", { class: "stack" });
  let spots = [];
  let moved = false;
  let unanswered = 0;
  let saving = Promise.resolve();
  let state;

  /** Saves go in turn, so that an older one cannot land last. Spots that are refused go back to where they were. */
  function save() {
    const body = { spots: spots.map(({ x, y }) => ({ x, y })) };
    moved = false;
    unanswered += 1;
    saving = saving.then(() => put("/spots", body)).then(() => toast("The piles go there from now on."), (error) => {
      warn(error);
      reset();
    }).finally(() => {
      unanswered -= 1;
      if (state.spots.length) patch(actions);
    });
  }

  function reset() {
    [spots, moved] = [startingSpots(state), false];
    draw();
  }

  function draw() {
    patch(overlay, spots.map(handle));
    patch(actions, spots.length
      ? !state.spots.length && h("button", { class: "primary", onclick: save }, "Use these spots")
      : h("p", {}, "First ", h("a", { href: "#/setup" }, "choose who plays"), "."));
  }

  function move(spot, x, y) {
    const inside = (fraction) => Math.min(1 - MARGIN, Math.max(MARGIN, fraction));
    Object.assign(spot, { x: inside(x), y: inside(y) });
    moved = true;
    draw();
  }

  overlay.onkeydown = (event) => {
    const [spot, arrow] = [spots[event.target.dataset.index], ARROWS[event.key]];
    if (!spot || !arrow) return;
    event.preventDefault();
    const step = event.shiftKey ? LONG_STEP : STEP;
    move(spot, spot.x + step * arrow[0], spot.y + step * arrow[1]);
  };

  overlay.onkeyup = (event) => ARROWS[event.key] && moved && save();

  overlay.onpointerdown = (down) => {
    const held = down.target.closest(".handle");
    if (!held) return;
    const { x, y } = spots[held.dataset.index];
    held.setPointerCapture(down.pointerId);
    held.onlostpointercapture = () => {
      held.onpointermove = null;
      if (moved) save();
    };
    held.onpointermove = ({ clientX, clientY }) => move(spots[held.dataset.index],
      x + (clientX - down.clientX) / overlay.clientWidth, y + (clientY - down.clientY) / overlay.clientHeight);
  };

  watch(signal, (latest) => {
    const owners = (its) => its.map(({ owner }) => owner.seat).join();
    state = latest;
    if (!(moved || unanswered) || owners(startingSpots(state)) !== owners(spots)) reset();
  });

  return h("div", { class: "columns wide-first" }, cameraView(signal, overlay),
    panel("Aim the camera",
      h("p", {}, "Point it straight down, as low as it can go with every pile in view."),
      h("p", { id: "how-to-move" }, "Drag each spot to where that player's pile will lie, or select it and use the arrow keys. It is saved when you let go."),
      actions,
      hint("Or skip this: the referee asks everyone to lay a card before the first game.")));
}
