// A lesson under the camera: the card that is wanted, the one just learnt, and how many are left.

import { cameraView } from "../camera.js";
import { live, watch } from "../live.js";
import { h, patch } from "../pair/dom.js";
import { cardOf, hint } from "../parts.js";
import { faceOf, loadDecks } from "./catalogue.js";

const MOST_AHEAD = 8;

function lesson({ deck, asking, learnt, to_learn, last }) {
  const ahead = to_learn.filter((face) => face !== asking).slice(0, MOST_AHEAD).map(faceOf);
  const all = new Set([...learnt, ...to_learn]).size;
  return [
    h("h2", {}, "Teaching ", h("bdi", {}, deck)),
    h("div", { class: "lesson-cards" },
      asking && h("p", { class: "wanted" }, cardOf(faceOf(asking)), h("span", {}, "Now lay ", h("strong", {}, faceOf(asking).label))),
      last && h("p", { class: "just-learnt", "data-key": last.picture }, cardOf(last), h("span", {}, "Learnt as ", h("strong", {}, faceOf(last.face).label)))),
    asking && ahead.length > 0 && h("ol", { class: "ahead", "aria-label": "Then, in this order" }, ahead.map((face) =>
      h("li", { title: face.label }, cardOf(face), h("span", { class: "unseen" }, face.label)))),
    h("p", { class: "progress" }, h("progress", { max: all, value: learnt.length, "aria-hidden": true }), `${learnt.length} of ${all} learnt`),
    asking && hint("Deal them one at a time, or lay several out in rows. No button is needed."),
  ];
}

/** It is hidden except in a lesson. */
export function lessonPanel(signal) {
  const panel = h("section", { class: "panel stack lesson", hidden: true });
  let asked = false;

  function draw() {
    const { teaching } = live.state;
    panel.hidden = !teaching;
    patch(panel, teaching && lesson(teaching));
    if (!teaching || asked) return;
    asked = true;
    loadDecks().then(draw, () => (asked = false));
  }
  watch(signal, draw);
  return panel;
}

/** In a lesson, the camera's view and the lesson take the place of `screen`. */
export function orLesson(signal, screen) {
  const teaching = h("div", { class: "columns wide-first teaching" }, cameraView(signal), lessonPanel(signal));
  watch(signal, (state) => {
    if (state.teaching && teaching.hidden) scrollTo(0, 0);
    [screen.hidden, teaching.hidden] = [Boolean(state.teaching), !state.teaching];
  });
  return [teaching, screen];
}
