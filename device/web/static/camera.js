// The camera's view, and piles outlined over it or over a stored frame.

import { live, watch } from "./live.js";
import { API } from "./pair/api.js";
import { h, svg } from "./pair/dom.js";
import { icon } from "./parts.js";
import { kindName } from "./words.js";

const FRAME_MS = 66; // 15 a second, so that two windows of one browser stay within its limit on requests.
const RETRY_MS = 2000;
const PATIENCE_MS = 5000;
const MOST_ZOOM = 1.8;
const ROOM_FOR_A_PILE = 0.1;
const OUTLINE_GAP = 0.12;

export const at = (x, y) => ({ "--x": x, "--y": y });

export const middle = (corners, axis = 0) => corners.reduce((sum, corner) => sum + corner[axis], 0) / corners.length;

/** A little outside the card, so that the line hides none of it. */
const around = (corners) =>
  corners.map((corner) => corner.map((place, axis) => place + OUTLINE_GAP * (place - middle(corners, axis))));

/** How far a frame can be enlarged, by cutting off its sides, before a pile at one of `xs` is cut. */
export function mostZoom(xs) {
  if (!xs?.length) return 1;
  const reach = Math.max(...xs.map((x) => Math.abs(x - 0.5))) + ROOM_FOR_A_PILE;
  return Math.max(1, Math.min(MOST_ZOOM, Math.floor(10 * 0.5 / reach) / 10));
}

async function paint(canvas) {
  const response = await fetch(`${API}/view.jpg`, { signal: AbortSignal.timeout(PATIENCE_MS) });
  const frame = await createImageBitmap(await response.blob());
  if (canvas.width !== frame.width || canvas.height !== frame.height) Object.assign(canvas, { width: frame.width, height: frame.height });
  canvas.getContext("2d").drawImage(frame, 0, 0);
  frame.close();
}

/** Fetches one frame at a time, and only while the view can be seen.
 *
 * An MJPEG stream would be less work, but Safari keeps its connection after the image has gone (WebKit bug 6656), and
 * allows only six. Asking for each frame also means that a slow network drops frames and does not fall behind. */
export function cameraView(signal, overlay) {
  const picture = h("canvas", { role: "img", "aria-label": "The table, seen from above", width: 0, hidden: true });
  const missing = h("p", { class: "missing", hidden: true }, icon("camera"), "No picture");
  const frame = h("div", { class: "frame" }, picture, missing, overlay);
  let inView = false;
  let running = false;
  const wanted = () => inView && !signal.aborted && !document.hidden && live.connected && live.state.camera;

  async function run() {
    if (running) return;
    running = true;
    while (wanted()) {
      const due = performance.now() + FRAME_MS;
      const painted = await paint(picture).then(() => true, () => false);
      picture.hidden = !painted;
      missing.hidden = painted;
      await new Promise((resolve) => setTimeout(resolve, painted ? due - performance.now() : RETRY_MS));
    }
    running = false;
    if (!live.state?.camera || live.lost) [picture.hidden, missing.hidden] = [true, false];
  }

  const observer = new IntersectionObserver((entries) => {
    inView = entries.at(-1).isIntersecting;
    run();
  });
  observer.observe(frame);
  document.addEventListener("visibilitychange", run, { signal });
  signal.addEventListener("abort", () => observer.disconnect());
  watch(signal, ({ camera }) => {
    if (camera) frame.style.setProperty("--shape", camera.width / camera.height);
    run();
  });
  return frame;
}

/** Each pile is `{spot, kind, corners, tint, mark, alone}`. One that is `alone` needs no number. With `onPick`, its label is a button. */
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
  const { spot, kind, corners, tint, mark, alone } = pile;
  const ys = around(corners).map(([, down]) => down);
  const above = middle(corners, 1) < 0.45; // Labels go outwards, where they cover no other pile.
  const text = mark ? (alone ? mark : `${mark} ${kindName(kind)}`) : kindName(kind); // "Take 5" would read as a count.
  const attributes = {
    class: ["label", tint, above && "above", mark && "marked", !kind && "unsure", alone && "alone"],
    style: at(middle(corners), above ? Math.min(...ys) : Math.max(...ys)),
    "aria-label": onPick ? `Pile ${spot} ${text}` : null,
    onclick: onPick && (() => onPick(pile)),
  };
  return h(onPick ? "button" : "p", attributes,
    h("span", { class: "unseen" }, "Pile "), h("span", { class: "token" }, spot), " ",
    h("span", { class: "kind" }, text));
}
