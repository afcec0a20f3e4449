// What the gate made of an utterance, in plain words.

import { h } from "./dom.js";
import { capital, t } from "./strings.js";
import { hint } from "./widgets.js";

const WORTH_SHOWING = 0.02;
const MOST_SHOWN = 3;

/** The generic model finds some sentence in any sound. Those are left out. */
export const guessesOf = ({ guesses }) =>
  guesses.filter((one) => one.source !== "names" || one.confidence >= WORTH_SHOWING);

export function renderReasons(decision) {
  const guesses = guessesOf(decision).slice(0, MOST_SHOWN);
  const guess = ({ label, confidence, source }) => {
    const values = { label: capital(label), percent: Math.min(99, Math.round(confidence * 100)) };
    return h("li", null, t(confidence < WORTH_SHOWING ? "guess.unlikely" : `guess.${source}`, values));
  };
  return [
    h("p", null, t(`reason.${decision.reason}`)),
    guesses.length > 0 && [hint(t("guesses")), h("ol", null, guesses.map(guess))],
  ];
}
