// Keeps the screen on during a game. Browsers offer this only to localhost and HTTPS: see docs/page.md.

import { watch } from "./live.js";

export function stayAwakeInGames() {
  let lock = null;
  watch(undefined, ({ phase }) => {
    const wanted = phase === "playing" && !document.hidden;
    if (wanted && !lock) lock = navigator.wakeLock?.request("screen").catch(() => null); // Refused on a low battery.
    if (!wanted && lock) {
      lock.then((held) => held?.release());
      lock = null;
    }
  });
  // The browser drops the lock when the page is hidden.
  document.addEventListener("visibilitychange", () => document.hidden && (lock = null));
}
