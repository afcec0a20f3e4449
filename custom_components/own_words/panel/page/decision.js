// What the gate made of an utterance, in plain words.

import { h } from "./dom.js";
import { t } from "./strings.js";
import { hint } from "./widgets.js";

const WORTH_SHOWING = 0.02;

/** The generic model finds some sentence in any sound. Those are left out. */
export const guessesOf = ({ guesses }) =>
  guesses.filter((one) => one.source !== "names" || one.confidence >= WORTH_SHOWING);

export function renderReasons(decision) {
  const guesses = guessesOf(decision);
  const guess = ({ label, confidence, source }) =>
    h("li", null, t("guess", { label, percent: Math.min(99, Math.round(confidence * 100)), source: t(`source.${source}`) }));
  return [
    h("p", null, t(`reason.${decision.reason}`)),
    guesses.length > 0 && [hint(t("guesses")), h("ol", null, guesses.map(guess))],
  ];
}
