// Keeping a game's screens up to date: with each ruling while it is on the table, and with the records afterwards.

import { keepFresh, live } from "../live.js";
import { patch } from "../pair/dom.js";
import { gone } from "../parts.js";

/** The game on the table, if it is the one with this id. */
export function onTable(id) {
  const { game } = live.state;
  return game && (id === "live" || id === String(game.id)) ? game : null;
}

/** The log keeps no colours, so a game has its true ones only while it is on the table. */
export const withColours = (record, id) => ({ ...record, players: onTable(id)?.players ?? record.players });

export function followGame(signal, screen, id, load, draw) {
  const depends = ({ revisions }) => [revisions.records, onTable(id)?.key, onTable(id)?.revision, onTable(id)?.verdict];
  return keepFresh(signal, depends, load, draw, (error) => patch(screen, gone(error)));
}
