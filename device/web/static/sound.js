// The announcements, played here as well as by the speaker.

import { live } from "./live.js";
import { byId, h, patch } from "./pair/dom.js";
import { icon } from "./parts.js";

let context = null;
let queue = Promise.resolve();
let freeAt = 0;
const sounding = new Set();

async function play({ audio, cut }) {
  const buffer = await context.decodeAudioData(await (await fetch(audio)).arrayBuffer());
  if (cut) {
    for (const line of sounding) line.stop();
    freeAt = 0;
  }
  const line = new AudioBufferSourceNode(context, { buffer });
  const startAt = Math.max(freeAt, context.currentTime);
  line.onended = () => sounding.delete(line);
  line.connect(context.destination);
  line.start(startAt);
  sounding.add(line);
  freeAt = startAt + buffer.duration;
}

/** In the order spoken, whichever arrives first. A line that cannot be fetched is left out. */
function enqueue(line) {
  queue = queue.then(() => play(line)).catch(() => {});
}

/** Browsers allow sound only after a tap, so this cannot be remembered from one visit to the next. */
function toggle() {
  if (navigator.audioSession) navigator.audioSession.type = "playback"; // Or an iPhone's silent switch mutes it.
  context?.close();
  context = context ? null : new AudioContext();
  live.onSaid = context && enqueue;
  freeAt = 0;
  sounding.clear();
  showSoundSwitch();
}

export function showSoundSwitch() {
  const on = Boolean(context);
  patch(byId("sound"), h("button", { "aria-label": "Sound", "aria-pressed": on, onclick: toggle }, icon(on ? "sound" : "silent"),
    h("span", {}, "Sound")));
}
