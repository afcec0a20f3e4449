// Takes for one meaning, and what to say about each.

import { h } from "./dom.js";
import { renderPrompt, titleOf } from "./prompt.js";
import { Recorder } from "./recorder.js";
import { t } from "./strings.js";
import { button, card, row, warning } from "./widgets.js";

const PLENTY_OF_TAKES = 4;

export class Coaching {
  #session;
  #prompt;
  #recorder;
  #take = null;

  static async open(session, frame) {
    const coaching = new Coaching(session, await session.ask("prompt", { frame }));
    await coaching.#recorder.load();
    return coaching;
  }

  constructor(session, prompt) {
    this.#session = session;
    this.#prompt = prompt;
    this.#recorder = new Recorder(session, prompt.frame, (take, isHere) => this.#taken(take, isHere));
  }

  get hasTake() {
    return this.#take !== null;
  }

  close() {
    this.#recorder.close();
  }

  /** `before` and `after` are what the view that holds it adds. */
  render(before, after) {
    const isIdle = !this.#recorder.isListening;
    return card(
      "coaching",
      titleOf(this.#prompt),
      before,
      renderPrompt(this.#prompt),
      isIdle && this.#take && this.#renderTake(this.#take),
      this.#take ? this.#recorder.render(t("record.again"), button) : this.#recorder.render(),
      isIdle && h("div", { key: "after", class: "footer" }, after),
    );
  }

  async #taken(take, isHere) {
    this.#prompt = await this.#session.ask("prompt", { frame: this.#prompt.frame });
    this.#take = take;
    this.#session.focus("take");
    // The name, played aloud, would wake a satellite.
    if (isHere && !this.#prompt.wake) await this.#session.player.play(take.lesson_id);
  }

  #renderTake({ lesson_id, like }) {
    const { wake } = this.#prompt;
    const discard = async () => {
      const { undo: token } = await this.#session.ask("delete", { lesson_id });
      const take = this.#take;
      const undo = async () => {
        await this.#session.ask("undo", { token });
        await this.#taken(take, false);
      };
      this.#take = null;
      this.#session.tell(t("lessons.delete.done"), { undo });
    };
    return h(
      "div",
      { key: "take", class: "result" },
      h(
        "div",
        { id: "take", tabindex: "-1", role: "status" },
        h("p", null, this.#verdict()),
        like && !wake && warning(t("take.like", { label: like })),
        wake?.concerns.map((concern) => warning(t(`wake.${concern}`, { label: wake.like }))),
      ),
      row(
        this.#session.player.button(t("take.play"), lesson_id),
        button(t("take.discard"), () => this.#session.run(discard)),
      ),
    );
  }

  #verdict() {
    const { wake, takes } = this.#prompt;
    if (wake) return takes < wake.wanted ? t("wake.more", { count: wake.wanted - takes }) : t("wake.ready");
    if (this.#take.is_enough) return t("take.enough");
    if (takes === 1) return t("take.first");
    return t(takes < PLENTY_OF_TAKES ? "take.unsure" : "take.plenty");
  }
}
