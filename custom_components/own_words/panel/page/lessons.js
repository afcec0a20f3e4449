// One command's lessons: play, reassign or delete each.

import { h } from "./dom.js";
import { Picker } from "./picker.js";
import { capital, t, when } from "./strings.js";
import { outlineOf, renderWaveform, wordName } from "./waveform.js";
import { button, card, heading, hint, row, warning } from "./widgets.js";

export class Lessons {
  #session;
  #command;
  #back;
  #listing = { page: 0 };
  #outlines = new Map();
  #moving = null;

  constructor(session, command, back) {
    this.#session = session;
    this.#command = command;
    this.#back = back;
  }

  async load(page = this.#listing.page) {
    const listing = await this.#session.ask("lessons", { frame: this.#command.frame, page });
    const unseen = listing.lessons.filter(({ id }) => !this.#outlines.has(id));
    // A damaged recording has no waveform, but must still be listed, to be deleted.
    await Promise.allSettled(unseen.map(async ({ id }) => this.#outlines.set(id, outlineOf(await this.#session.player.load(id)))));
    this.#listing = listing;
  }

  render() {
    if (this.#moving) return this.#renderMoving(this.#moving);
    const { lessons, page, pages } = this.#listing;
    const turn = (label, to) =>
      button(label, () =>
        this.#session.run(async () => {
          await this.load(to);
          this.#session.focus("lessons");
        }),
      );
    return card(
      "lessons",
      capital(this.#command.label),
      row(button(t("lessons.back"), this.#back)),
      !lessons.length && hint(t("lessons.empty")),
      lessons.map((lesson) => this.#renderLesson(lesson)),
      pages > 1 &&
        row(
          page > 0 && turn(t("lessons.previous"), page - 1),
          hint(t("lessons.page", { page: page + 1, pages })),
          page + 1 < pages && turn(t("lessons.next"), page + 1),
        ),
    );
  }

  #renderLesson({ id, time, trust, sounds_like, words }) {
    const { player } = this.#session;
    const run = (work) => () => this.#session.run(work);
    return h(
      "article",
      { key: id, class: "item", "aria-labelledby": id },
      heading(3, id, when(time)),
      hint(t(`trust.${trust}`)),
      sounds_like !== null && warning(t(sounds_like ? "lessons.sounds_like" : "lessons.suspect", { label: sounds_like })),
      this.#outlines.has(id) && renderWaveform(this.#outlines.get(id), words),
      row(
        player.button(t("play"), id),
        Object.entries(words).map(([slot, span]) => player.button(t("lessons.play_word", { word: wordName(slot) }), id, span)),
        button(t("lessons.reassign"), run(() => this.#choose(id)), { id: `move-${id}` }),
        button(t("lessons.delete"), run(() => this.#change("delete", { lesson_id: id }))),
      ),
    );
  }

  #renderMoving({ id, picker }) {
    const cancel = () => {
      this.#moving = null;
      this.#session.focus(`move-${id}`);
    };
    return card(
      "moving",
      t("lessons.what"),
      row(this.#session.player.button(t("play"), id)),
      picker.render(),
      h("div", { class: "footer" }, row(button(t("cancel"), cancel))),
    );
  }

  async #choose(id) {
    const picker = new Picker(this.#session, 3, (frame) => this.#change("reassign", { lesson_id: id, frame }));
    await picker.load();
    this.#moving = { id, picker };
    this.#session.focus("moving");
  }

  async #change(name, fields) {
    const { undo: token, label } = await this.#session.ask(name, fields);
    this.#moving = null;
    await this.load();
    const undo = async () => {
      await this.#session.ask("undo", { token });
      await this.load();
      this.#session.tell(t("lessons.undone"));
    };
    this.#session.tell(t(`lessons.${name}.done`, { label }), { undo });
  }
}
