// What Back and reload bring back: for each entry in the history, how far it was scrolled and how much was loaded.
// The page's own ways back, such as "‹ Games", bring back the same.

let key, address;
let returningTo = null;
let current = {};

/** The current entry's notes. `from` is the address that led to it. A screen may add its own. */
export const place = () => current;

export function leavePlace() {
  if (!key) return;
  const notes = JSON.stringify({ ...current, scroll: scrollY });
  for (const name of [key, `last at ${address}`]) sessionStorage.setItem(name, notes);
}

export function enterPlace() {
  if (!history.state) history.replaceState(`place ${Date.now()} ${Math.random()}`, "");
  key = history.state;
  const notes = sessionStorage.getItem(returningTo === location.hash ? `last at ${returningTo}` : key);
  current = JSON.parse(notes) ?? { scroll: 0, from: address };
  [address, returningTo] = [location.hash, null];
}

/** Call it before going to `href`, to find that screen as it was left. */
export function returnTo(href) {
  returningTo = href;
}

history.scrollRestoration = "manual"; // The browser would scroll before the screen has loaded.
addEventListener("pagehide", leavePlace);
