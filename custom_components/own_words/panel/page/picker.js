// Chooses a meaning: what a device should do, a word of the dialogue, or a sentence.

import { groupBy, h } from "./dom.js";
import { capital, t } from "./strings.js";
import { button, heading, hint, matches, row, textField } from "./widgets.js";

const MOST_SHOWN = 24;
const FEWEST_TO_SEARCH = 9;

export class Picker {
  #session;
  #onPick;
  #level;
  #house = null;
  #query = "";
  #sentence = "";
  #device = null;
  #choices = [];
  #values = {};

  /** `level` is that of its headings. */
  constructor(session, level, onPick) {
    this.#session = session;
    this.#level = level;
    this.#onPick = onPick;
  }

  async load() {
    this.#house ??= await this.#session.ask("house");
  }

  render() {
    if (!this.#house) return hint(t("loading"));
    return h("div", { key: "picker" }, this.#device ? this.#renderChoices() : this.#renderHouse());
  }

  #pick(frame) {
    return this.#session.run(() => this.#onPick(frame));
  }

  #form(key, frame, ...children) {
    const onsubmit = (event) => {
      event.preventDefault();
      this.#pick(frame());
    };
    return h("form", { key, class: "row", onsubmit }, children, h("button", { type: "submit" }, t("pick.use")));
  }

  #renderHouse() {
    const { devices, words } = this.#house;
    const place = (one) => `${one.room ?? "\uffff"} ${one.name}`;
    const found = devices
      .filter((one) => matches(this.#query, one.name, one.room ?? ""))
      .sort((one, other) => place(one).localeCompare(place(other)));
    const rooms = groupBy(found.slice(0, MOST_SHOWN), (one) => one.room ?? t("no_room"));
    const search = (query) => {
      this.#query = query;
      this.#session.draw();
    };
    const open = (one) => button(one.name, () => this.#session.run(() => this.#open(one)), { id: `pick-${one.entity_id}` });
    return [
      heading(this.#level, "pick", t("pick.device")),
      devices.length >= FEWEST_TO_SEARCH && textField(t("pick.search"), this.#query, search, { type: "search" }),
      [...rooms].map(([room, members]) =>
        h("div", { key: room, role: "group", "aria-label": room }, hint(room), row(members.map(open))),
      ),
      h(
        "p",
        { class: "hint", role: "status" },
        found.length > MOST_SHOWN && t("pick.more", { count: found.length - MOST_SHOWN }),
        !found.length && t(devices.length ? "pick.not_found" : "pick.no_devices"),
      ),
      heading(this.#level, "pick-word", t("pick.word")),
      row(words.map((one) => button(capital(one.label), () => this.#pick(one.frame)))),
      heading(this.#level, "pick-sentence", t("pick.sentence")),
      this.#form(
        "sentence",
        () => ({ action: "sentence", text: this.#sentence }),
        textField(t("pick.sentence.label"), this.#sentence, (text) => (this.#sentence = text), { required: true }),
      ),
    ];
  }

  async #open(device) {
    this.#choices = (await this.#session.ask("abilities", { entity_id: device.entity_id })).choices;
    [this.#device, this.#values] = [device, {}];
    this.#session.focus("pick");
  }

  #renderChoices() {
    const back = () => {
      const { entity_id } = this.#device;
      this.#device = null;
      this.#session.focus(`pick-${entity_id}`);
    };
    const typed = ({ frame, label }) =>
      this.#form(
        label,
        () => ({ ...frame, value: this.#values[label].trim() }),
        textField(capital(label), this.#values[label] ?? "", (text) => (this.#values[label] = text), { required: true }),
      );
    const ready = this.#choices.filter((one) => !one.needs_value);
    return [
      heading(this.#level, "pick", t("pick.action", { name: this.#device.name })),
      row(ready.map((one) => button(capital(one.label), () => this.#pick(one.frame)))),
      this.#choices.filter((one) => one.needs_value).map(typed),
      row(button(t("pick.back"), back)),
    ];
  }
}
