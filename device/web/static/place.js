// What Back and reload bring back: for each entry in the history, how far it was scrolled and how much was loaded.

let key;

/** The current entry's notes. A screen may add its own. */
export let place = {};

export function leavePlace() {
  if (key) sessionStorage.setItem(key, JSON.stringify({ ...place, scroll: scrollY }));
}

export function enterPlace() {
  if (!history.state) history.replaceState(`place ${Date.now()} ${Math.random()}`, "");
  key = history.state;
  place = JSON.parse(sessionStorage.getItem(key)) ?? { scroll: 0 };
}

history.scrollRestoration = "manual"; // The browser would scroll before the screen has loaded.
addEventListener("pagehide", leavePlace);
