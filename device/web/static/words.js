// The API's values in a family's words.

export const capital = (text) => text[0].toUpperCase() + text.slice(1);
export const kindName = (kind) => (kind ? capital(kind.replace("-", " ")) : "Unsure");
export const counted = (number, noun) => `${number}\u00a0${noun}${number === 1 ? "" : "s"}`;
export const listed = (words) => new Intl.ListFormat("en-GB").format(words);
export const percent = (fraction) => `${(100 * fraction).toFixed(2)}%`;
export const when = (time) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

export function clock(seconds) {
  const whole = Math.max(0, Math.floor(seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/** Tenths matter only in a close finish. */
export const ms = (time) => (time == null ? "–" : `${Number(time.toFixed(Math.abs(time) < 100 ? 1 : 0))}\u00a0ms`);

export function gameTitle(rules, winners) {
  if (rules === "first-slap") return "Buttons only";
  return winners.length ? `${listed(winners)} ${winners.length > 1 ? "shared it" : "won"}` : "Not finished";
}
