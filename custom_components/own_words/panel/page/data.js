// The Your data view: export, import and erase.

import { h } from "./dom.js";
import { t } from "./strings.js";
import { button, card, fileButton, hint, mainButton, row, select, warning } from "./widgets.js";

const UNSAFE_IN_FILE_NAMES = /[^\p{L}\p{N}]+/gu;

export class Data {
  #session;
  #plan = null;
  #isErasing = false;

  constructor(session) {
    this.#session = session;
  }

  close() {
    if (this.#plan) this.#session.ask("cancel_import", { token: this.#plan.token });
    this.#plan = null;
  }

  render() {
    if (this.#plan) return this.#renderPlan(this.#plan);
    const { name, lessons: count } = this.#session.profile;
    const run = (work) => (argument) => this.#session.run(() => work(argument));
    const setErasing = (isErasing) => {
      this.#isErasing = isErasing;
      this.#session.focus("erase");
    };
    return [
      card(
        "export",
        t("export"),
        count
          ? [h("p", null, t("export.hint", { count })), row(mainButton(t("export.start"), run(() => this.#export())))]
          : hint(t("export.empty")),
      ),
      card("import", t("import"), h("p", null, t("import.hint")), row(fileButton(t("import.start"), ".zip", run((file) => this.#upload(file))))),
      card(
        "erase",
        t(this.#isErasing ? "erase.sure" : "erase"),
        this.#isErasing
          ? [
              warning(t("erase.warning", { name })),
              // Where the first button was, a second press keeps the lessons.
              row(
                mainButton(t("erase.keep"), () => setErasing(false)),
                button(t("erase.confirm"), run(() => this.#erase()), { class: "danger" }),
              ),
            ]
          : [h("p", null, t("erase.hint")), row(button(t("erase.start"), () => setErasing(true)))],
      ),
    ];
  }

  async #export() {
    this.#session.tell(t("export.busy"));
    const response = await this.#session.fetch("export");
    const link = document.createElement("a");
    link.href = URL.createObjectURL(await response.blob());
    link.download = `own-words-${this.#session.profile.name.replace(UNSAFE_IN_FILE_NAMES, "-")}.zip`;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
    const count = Number(response.headers.get("X-Skipped"));
    this.#session.tell(count ? t("export.skipped", { count }) : t("export.done"), { isError: count > 0 });
  }

  async #upload(file) {
    this.#session.tell(t("import.checking"));
    this.#plan = await (await this.#session.fetch("upload", file)).json();
    this.#session.notice = null;
    this.#session.focus("plan");
  }

  #renderPlan({ person, lessons, known, devices, candidates }) {
    const choice = (device) =>
      h(
        "div",
        { key: device.key },
        select(
          t("import.device", { name: device.name }),
          device.match ?? "",
          [["", t("import.no_match")], ...Object.entries(candidates[device.kind])],
          (key) => (device.match = key),
        ),
      );
    const cancel = () => {
      this.close();
      this.#session.focus("import");
    };
    return card(
      "plan",
      t("import.plan", { count: lessons, person }),
      person !== this.#session.profile.name && warning(t("import.other_person", { name: this.#session.profile.name })),
      known > 0 && hint(t("import.known", { count: known })),
      devices.map(choice),
      row(mainButton(t("import.confirm"), () => this.#session.run(() => this.#import())), button(t("cancel"), cancel)),
    );
  }

  async #import() {
    const { token, devices } = this.#plan;
    const matched = Object.fromEntries(devices.filter((one) => one.match).map((one) => [one.key, one.match]));
    this.#plan = null;
    this.#session.tell(t("import.busy"));
    const { added } = await this.#session.ask("import", { token, devices: matched });
    this.#session.tell(t("import.done", { count: added }));
  }

  async #erase() {
    await this.#session.ask("erase");
    this.#isErasing = false;
    this.#session.remember("has_begun", false);
    this.#session.tell(t("erase.done"));
  }
}
