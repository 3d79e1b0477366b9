// How a game is played, in pictures.

import { h } from "../pair/dom.js";
import { fan } from "../parts.js";
import { dialog } from "../popups.js";
import { rulesOf } from "../rules.js";
import { capital } from "../words.js";

export function rulesCard(name) {
  const { goal, how, buttons } = rulesOf(name);
  return [
    h("p", {}, h("strong", {}, goal), " ", how),
    h("ul", { class: "pairs" }, buttons.filter(({ claims }) => claims).map(({ label, claims, cards }) =>
      h("li", {}, fan(cards), h("p", {}, h("strong", {}, label), " ", capital(claims))))),
  ];
}

export const howToPlay = (name) => dialog(rulesOf(name).title, rulesCard(name));
