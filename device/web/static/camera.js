// The camera's view, and piles outlined over it or over a stored frame.

import { live, watch } from "./live.js";
import { API } from "./pair/api.js";
import { h, svg } from "./pair/dom.js";
import { icon } from "./parts.js";
import { kindName } from "./words.js";

const RETRY_MS = 2000;
const ZOOM = 4 / 3;
const ROOM_FOR_A_PILE = 0.08;
const OUTLINE_GAP = 0.12;

export const at = (x, y) => ({ "--x": x, "--y": y });

export const middle = (corners, axis = 0) => corners.reduce((sum, corner) => sum + corner[axis], 0) / corners.length;

/** A little outside the card, so that the line hides none of it. */
const around = (corners) =>
  corners.map((corner) => corner.map((place, axis) => place + OUTLINE_GAP * (place - middle(corners, axis))));

/** A wide frame is tiny on an upright phone, so its sides are cut off if no pile lies there. */
export function zoom(size, xs) {
  if (!size || !xs?.length || size.width / size.height <= ZOOM) return 1;
  return xs.every((x) => Math.abs(x - 0.5) + ROOM_FOR_A_PILE < 0.5 / ZOOM) ? ZOOM : 1;
}

/** It streams only while it can be seen, since each stream costs the Pi some work and the browser a connection. */
export function cameraView(signal, overlay) {
  const picture = h("img", { alt: "The table, seen from above" });
  const missing = h("p", { class: "missing" }, icon("camera"), "No picture");
  const frame = h("div", { class: "frame" }, picture, missing, overlay);
  let inView = false;

  function tune() {
    const wanted = Boolean(inView && !signal.aborted && !document.hidden && live.connected && live.state.camera);
    if (!wanted) picture.removeAttribute("src");
    else if (!picture.src) picture.src = `${API}/view.mjpeg?at=${Date.now()}`; // Or the browser reuses a dead stream.
    picture.hidden = !wanted;
    missing.hidden = wanted;
  }

  picture.onerror = () => {
    picture.removeAttribute("src");
    setTimeout(tune, RETRY_MS);
  };
  const observer = new IntersectionObserver((entries) => {
    inView = entries.at(-1).isIntersecting;
    tune();
  });
  observer.observe(frame);
  document.addEventListener("visibilitychange", tune, { signal });
  signal.addEventListener("abort", () => {
    observer.disconnect();
    tune();
  });
  watch(signal, ({ camera }) => {
    if (camera) frame.style.setProperty("--shape", camera.width / camera.height);
    tune();
  });
  return frame;
}

/** Each pile is `{spot, kind, corners, tint, mark}`. With `onPick`, its label is a button. */
export function outlines(piles, onPick) {
  const shapes = piles.map(({ corners, tint, mark }) =>
    svg("g", { class: ["outline", tint, mark && "marked"] },
      ["edge", "core"].map((part) => svg("polygon", { class: part, points: around(corners).join(" ") }))));
  return [
    svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": true }, shapes),
    piles.map((pile) => label(pile, onPick)),
  ];
}

function label(pile, onPick) {
  const { spot, kind, corners, tint, mark } = pile;
  const ys = around(corners).map(([, down]) => down);
  const above = middle(corners, 1) < 0.45; // Labels go outwards, where they cover no other pile.
  const attributes = {
    class: ["label", tint, above && "above", mark && "marked", !kind && "unsure"],
    style: at(middle(corners), above ? Math.min(...ys) : Math.max(...ys)),
    onclick: onPick && (() => onPick(pile)),
  };
  return h(onPick ? "button" : "p", attributes,
    h("span", { class: "unseen" }, "Pile "), h("span", { class: "token" }, spot), " ",
    mark ? `${mark} ${kindName(kind)}` : kindName(kind));
}
