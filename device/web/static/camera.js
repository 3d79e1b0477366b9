// The camera's view, and piles outlined over it or over a stored frame.

import { live, watch } from "./live.js";
import { API } from "./pair/api.js";
import { h, svg } from "./pair/dom.js";
import { icon } from "./parts.js";
import { kindName, percent } from "./words.js";

const RETRY_MS = 2000;
const LOWEST_LABEL = 0.88; // Below this, a label would hang out of the frame.

export const at = (x, y) => ({ "--x": percent(x), "--y": percent(y) });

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
    svg("g", { class: `outline ${tint} ${mark ? "marked" : ""}` },
      ["edge", "core"].map((part) => svg("polygon", { class: part, points: corners.join(" ") }))));
  return [
    svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": true }, shapes),
    piles.map((pile) => label(pile, onPick)),
  ];
}

function label(pile, onPick) {
  const { spot, kind, corners, tint, mark } = pile;
  const x = corners.reduce((sum, [across]) => sum + across, 0) / corners.length;
  const ys = corners.map(([, down]) => down);
  const above = Math.max(...ys) > LOWEST_LABEL;
  const attributes = {
    class: `label ${tint} ${above ? "above" : ""} ${mark ? "marked" : ""} ${kind ? "" : "unsure"}`,
    style: at(x, above ? Math.min(...ys) : Math.max(...ys)),
    onclick: onPick && (() => onPick(pile)),
  };
  return h(onPick ? "button" : "p", attributes,
    h("span", { class: "unseen" }, "Pile "), h("span", { class: "token" }, spot), " ",
    mark && h("strong", {}, `${mark} `), kindName(kind));
}
