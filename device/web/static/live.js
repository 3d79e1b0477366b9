// The one event stream, and the latest state that came down it.

import { API, get } from "./pair/api.js";

const SILENCE_MS = 7000; // Two pings have been missed.
const FIRST_RETRY_MS = 500;
const LAST_RETRY_MS = 4000;

export const live = { state: null, connected: false, lost: false, onSaid: null };

const changes = new EventTarget();
let stream, timer;
let retryMs = FIRST_RETRY_MS;

/** Calls `draw` with the state now, and whenever it or the connection changes, until `signal` aborts. */
export function watch(signal, draw) {
  if (signal?.aborted) return;
  const call = () => live.state && draw(live.state);
  changes.addEventListener("change", call, { signal });
  call();
}

export const onConnection = (draw) => changes.addEventListener("change", draw);

function change(news) {
  Object.assign(live, news);
  changes.dispatchEvent(new Event("change"));
}

function connect() {
  hangUp();
  stream = new EventSource(`${API}/events`);
  stream.onerror = lose;
  timer = setTimeout(lose, SILENCE_MS);
  const on = (name, handle) => stream.addEventListener(name, ({ data }) => {
    clearTimeout(timer);
    timer = setTimeout(lose, SILENCE_MS);
    retryMs = FIRST_RETRY_MS;
    handle?.(JSON.parse(data));
  });
  on("state", (state) => change({ state, connected: true, lost: false }));
  on("said", (line) => live.onSaid?.(line));
  on("ping");
}

function hangUp() {
  clearTimeout(timer);
  stream?.close();
  stream = null;
}

function lose() {
  hangUp();
  change({ connected: false, lost: true });
  // An EventSource does not say why it failed. An ordinary request finds out if the pairing was revoked.
  get("/state").catch(() => {});
  timer = setTimeout(connect, retryMs);
  retryMs = Math.min(2 * retryMs, LAST_RETRY_MS);
}

/** A browser allows six connections to a host, so a tab that nobody is watching or listening to gives its own up. */
export function stayInTouch() {
  document.onvisibilitychange = stayInTouch;
  if (document.hidden && !live.onSaid) {
    hangUp();
    change({ connected: false });
  } else if (!stream) connect();
}
