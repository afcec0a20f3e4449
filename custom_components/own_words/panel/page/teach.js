// The Teach view.

import { Coaching } from "./coaching.js";
import { h } from "./dom.js";
import { Guide, WAKE } from "./guide.js";
import { Picker } from "./picker.js";
import { t } from "./strings.js";
import { button, card, mainButton, row } from "./widgets.js";

export class Teach {
  #session;
  #picker;
  #guide = null;
  #coaching = null;

  constructor(session) {
    this.#session = session;
    this.#picker = new Picker(session, 3, (frame) => this.#teach(frame));
  }

  load() {
    return this.#picker.load();
  }

  close() {
    this.#guide?.close();
    this.#coaching?.close();
    this.#guide = this.#coaching = null;
  }

  render() {
    if (this.#guide) return this.#guide.render();
    if (this.#coaching) {
      const [leave, label] = this.#coaching.hasTake ? [mainButton, "teach.done"] : [button, "cancel"];
      return this.#coaching.render(null, row(leave(t(label), () => this.#back("pick"))));
    }
    const run = (work) => () => this.#session.run(work);
    const start = t(this.#session.recall("has_begun") ? "guide.resume" : "guide.start");
    return [
      card("start", t("guide"), h("p", null, t("guide.hint")), row(mainButton(start, run(() => this.#openGuide())))),
      card("one", t("teach.one"), this.#picker.render()),
      card("name", t("teach.name"), h("p", null, t("teach.name.hint")), row(button(t("teach.name.start"), run(() => this.#teach(WAKE))))),
    ];
  }

  async #openGuide() {
    const guide = new Guide(this.#session, () => this.#back("start"));
    await guide.open();
    this.#guide = guide;
    this.#session.focus("guide");
    this.#session.focus("coaching");
  }

  async #teach(frame) {
    this.#coaching = await Coaching.open(this.#session, frame);
    this.#session.focus("coaching");
  }

  #back(id) {
    this.close();
    this.#session.focus(id);
  }
}
