// The first run: can the person wake the satellite, and then the most useful lessons.

import { Coaching } from "./coaching.js";
import { h } from "./dom.js";
import { Recorder } from "./recorder.js";
import { t } from "./strings.js";
import { button, card, hint, mainButton, row } from "./widgets.js";

export const WAKE = { action: "wake" };

export class Guide {
  #session;
  #leave;
  #skipped = [];
  #wakeCheck = null;
  #coaching = null;
  #note = null;

  constructor(session, leave) {
    this.#session = session;
    this.#leave = button(t("guide.leave"), leave);
  }

  /** Lessons are the progress. Only the wake check has to be remembered. */
  async open() {
    if (this.#session.recall("has_begun")) return this.#next();
    const onWoken = () => this.#session.run(() => this.#next(t("guide.woke")));
    this.#wakeCheck = new Recorder(this.#session, null, onWoken, { isWakeCheck: true });
    await this.#wakeCheck.load();
    this.#session.focus("guide");
  }

  close() {
    this.#wakeCheck?.close();
    this.#coaching?.close();
    this.#wakeCheck = this.#coaching = null;
  }

  render() {
    const run = (work) => () => this.#session.run(work);
    if (this.#wakeCheck) {
      return card(
        "guide",
        t("guide.wake"),
        h("p", null, t("guide.wake.how")),
        this.#wakeCheck.render(t("guide.wake.try")),
        h(
          "div",
          { class: "footer" },
          row(
            button(t("guide.wake.fails"), run(() => this.#teach(WAKE, t("guide.wake.name")))),
            button(t("guide.skip"), run(() => this.#next())),
            this.#leave,
          ),
        ),
      );
    }
    if (!this.#coaching) return card("guide", t("guide.done"), h("p", null, t("guide.done.hint")), row(this.#leave));
    const next = run(() => this.#next());
    const onward = this.#coaching.hasTake ? mainButton(t("guide.next"), next) : button(t("guide.skip"), next);
    return this.#coaching.render(this.#note && hint(this.#note), row(onward, this.#leave));
  }

  async #next(news) {
    this.#session.remember("has_begun", true);
    const { frame, unlocks } = await this.#session.ask("next", { skipped: this.#skipped });
    if (!frame) {
      this.close();
      return this.#session.focus("guide");
    }
    this.#skipped.push(frame);
    const worth = unlocks > 1 && t("guide.unlocks", { count: unlocks });
    await this.#teach(frame, [news, worth].filter(Boolean).join(" "));
  }

  async #teach(frame, note) {
    const coaching = await Coaching.open(this.#session, frame);
    this.close();
    [this.#coaching, this.#note] = [coaching, note];
    this.#session.focus("coaching");
  }
}
