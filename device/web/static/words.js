// The API's values in a family's words.

import { kindOf } from "./rules.js";

export const capital = (text) => text[0].toUpperCase() + text.slice(1);
export const kindName = (kind) => (kind ? kindOf(kind)?.label ?? capital(kind) : "Unsure");
export const plural = (number, noun) => (number === 1 ? noun : `${noun}s`);
export const counted = (number, noun) => `${number}\u00a0${plural(number, noun)}`;
export const listed = (words) => new Intl.ListFormat("en-GB").format(words);
export const percent = (fraction) => `${(100 * fraction).toFixed(2)}%`;
export const when = (time) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
export const dateOf = (time) => new Date(time).toLocaleDateString([], { dateStyle: "medium" });

export function clock(seconds) {
  const whole = Math.max(0, Math.floor(seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/** Tenths matter only in a close finish. */
export const ms = (time) => (time == null ? "–" : `${Number(time.toFixed(Math.abs(time) < 100 ? 1 : 0))}\u00a0ms`);

export const gameNumber = (number) => `Game\u00a0${number}`;
export const gameTitle = (winners) =>
  (winners.length ? `${listed(winners)} ${winners.length > 1 ? "shared it" : "won"}` : "No winner");

export const ordinal = (place) => `${place}${["st", "nd", "rd"][place - 1] ?? "th"}`; // No table has 21 places.

/** The API's dates are local ones, such as 2026-05-01. */
export const localDate = (time) => new Date(time).toLocaleDateString("sv");
export const today = () => localDate(Date.now());
export function day(date) {
  const year = date.startsWith(today().slice(0, 4)) ? undefined : "2-digit";
  return new Date(`${date.slice(0, 10)}T00:00`).toLocaleDateString([], { day: "numeric", month: "short", year });
}
