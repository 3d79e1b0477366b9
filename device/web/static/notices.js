// What is shown on every screen: problems, the referee's prompt, and how far the game has got.

import { fitter } from "./fit.js";
import { live, onConnection, watch } from "./live.js";
import { post } from "./pair/api.js";
import { byId, h, patch } from "./pair/dom.js";
import { icon } from "./parts.js";
import { clock } from "./words.js";

const LOST = "No word from the referee. Trying again…";

function prompt({ id, text, choices }) {
  return [
    (text || choices.length > 0) && h("p", {}, text),
    choices.length > 0 && h("div", { class: "row" }, choices.map((choice, index) =>
      h("button", { class: index ? null : "primary", onclick: () => post("/answer", { prompt: id, choice: choice.id }) },
        choice.label))),
  ];
}

function progress({ mode, game }) {
  const timed = game?.seconds_left != null && !game.result;
  return [mode === "demo" && "Demo", game?.round && `Round ${game.round}`, timed && `${clock(game.seconds_left)} left`]
    .filter(Boolean).map((part) => h("span", {}, `${part} `));
}

export function showNotices() {
  const fitPrompt = fitter(byId("prompt"));
  onConnection(() => {
    const problems = live.lost ? [LOST] : live.state?.problems ?? [];
    document.body.classList.toggle("lost", live.lost);
    patch(byId("problems"), problems.map((problem) => h("p", {}, icon("warning"), problem)));
  });
  watch(undefined, (state) => {
    patch(byId("prompt"), !live.lost && prompt(state.prompt));
    byId("prompt").className = state.prompt.choices.length ? "asking" : state.phase === "playing" ? "passing" : "";
    fitPrompt();
    patch(byId("progress"), progress(state));
    patch(byId("announcement"), [state.game?.verdict?.text, state.game?.result?.text].join(" ").trim());
  });
}
