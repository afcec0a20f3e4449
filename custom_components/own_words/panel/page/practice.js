// The Practice view.

import { renderReasons } from "./decision.js";
import { h } from "./dom.js";
import { Recorder } from "./recorder.js";
import { t } from "./strings.js";
import { card, heading } from "./widgets.js";

export class Practice {
  #recorder;
  #decision = null;

  constructor(session) {
    this.#recorder = new Recorder(session, null, (decision) => {
      this.#decision = decision;
      session.focus("result");
    });
  }

  load() {
    return this.#recorder.load();
  }

  close() {
    this.#recorder.close();
  }

  render() {
    const decision = !this.#recorder.isListening && this.#decision;
    return card(
      "practice",
      t("tab.practice"),
      h("p", null, t("practice.hint")),
      decision &&
        h(
          "div",
          { key: "result", class: "result" },
          heading(3, "result", t(`practice.${decision.verdict}`, { label: decision.guesses[0]?.label })),
          renderReasons(decision),
        ),
      this.#recorder.render(),
    );
  }
}
