// How a game is played, in pictures.

import { get } from "../pair/api.js";
import { h } from "../pair/dom.js";
import { fan } from "../parts.js";
import { dialog } from "../popups.js";
import { rulesOf } from "../rules.js";
import { capital } from "../words.js";

/** What may be claimed: each callout's cards, and each pattern that the house rules allow. */
export function rulesCard(name, houseRules = {}) {
  const { goal, how, buttons, patterns = [] } = rulesOf(name);
  const claimable = [...buttons, ...patterns].filter(({ claims, house_rule }) => claims && (!house_rule || houseRules[house_rule]));
  return [
    h("p", {}, h("strong", {}, goal), " ", how),
    h("ul", { class: "pairs" }, claimable.map(({ label, claims, cards }) =>
      h("li", {}, fan(cards), h("p", {}, h("strong", {}, label), " ", capital(claims))))),
  ];
}

export const howToPlay = async (name) => dialog(rulesOf(name).title, rulesCard(name, (await get("/settings")).rules));
