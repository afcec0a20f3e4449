// The Heard view: recent speech, and what it really meant.

import { guessesOf, renderReasons } from "./decision.js";
import { h } from "./dom.js";
import { Picker } from "./picker.js";
import { capital, t, when } from "./strings.js";
import { button, card, checkbox, heading, hint, mainButton, row, warning } from "./widgets.js";

// After this long, the person has probably stopped wanting it.
const FRESH_SECONDS = 600;

export class Heard {
  #session;
  #heard = null;
  #explaining = null;

  constructor(session) {
    this.#session = session;
  }

  async load() {
    this.#heard = await this.#session.ask("heard");
  }

  render() {
    if (!this.#heard) return hint(t("loading"));
    const { entries, wakes } = this.#heard;
    // New speech must not move the buttons while a meaning is being chosen.
    if (this.#explaining) return this.#renderExplaining(this.#explaining);
    return [
      card(
        "heard",
        t("heard"),
        hint(t(entries.length ? "heard.hint" : "heard.empty")),
        h("p", { class: "unseen", role: "status" }, entries[0] && t("heard.latest", { what: headline(entries[0]), time: when(entries[0].time) })),
        entries.map((entry) => this.#renderEntry(entry)),
      ),
      wakes.length > 0 && card("wakes", t("wakes"), wakes.map((wake) => this.#renderWake(wake))),
    ];
  }

  #renderEntry(entry) {
    const { id, outcomes, recordings } = entry;
    const run = (work) => () => this.#session.run(work);
    // A guess that it refused is not offered as "right": one slip would teach it.
    const best = outcomes.acted ?? (entry.verdict !== "reject" && guessesOf(entry)[0]);
    const isSettled = outcomes.learned || outcomes.corrected;
    const carryOut = !outcomes.acted && isFresh(entry);
    return h(
      "article",
      { key: id, class: "item", "aria-labelledby": id },
      heading(3, id, headline(entry)),
      hint([when(entry.time), entry.satellite, recordings.length > 1 && t("heard.tries", { count: recordings.length })].filter(Boolean).join(" · ")),
      renderReasons(entry),
      row(
        this.#playButtons(entry),
        recordings.length > 0 && [
          best && !isSettled && button(t("heard.right", { label: best.label }), run(() => this.#explain(entry, best.frame, carryOut))),
          button(t("heard.meant"), run(() => this.#choose(entry)), { id: `meant-${id}` }),
        ],
        button(t("heard.dismiss"), run(() => this.#dismiss(entry))),
      ),
    );
  }

  #playButtons({ recordings }) {
    const label = (index) => (recordings.length > 1 ? t("heard.play_try", { number: index + 1 }) : t("play"));
    return recordings.map((id, index) => this.#session.player.button(label(index), id));
  }

  #renderExplaining(explaining) {
    const { entry, picker, risky } = explaining;
    const cancel = () => {
      this.#explaining = null;
      this.#session.focus(`meant-${entry.id}`);
    };
    const explain = (frame, isConfirmed) => () => this.#session.run(() => this.#explain(entry, frame, explaining.carryOut, isConfirmed));
    if (risky) {
      const confirm = mainButton(t("heard.confirm"), explain(risky.frame, true));
      return card("risky", capital(risky.label), warning(t("heard.risky")), row(button(t("cancel"), cancel), confirm));
    }
    const guesses = guessesOf(entry);
    return card(
      "meant",
      t("heard.what"),
      row(this.#playButtons(entry)),
      checkbox(t("heard.carry_out"), explaining.carryOut, (isOn) => (explaining.carryOut = isOn)),
      guesses.length > 0 && [heading(3, "guesses", t("heard.guesses")), row(guesses.map((one) => button(capital(one.label), explain(one.frame))))],
      picker.render(),
      h("div", { class: "footer" }, row(button(t("cancel"), cancel))),
    );
  }

  #renderWake({ id, time, satellite }) {
    const refute = async () => {
      await this.#session.ask("not_me", { wake_id: id });
      this.#session.tell(t("wakes.refuted"));
    };
    return h(
      "article",
      { key: id, class: "item", "aria-labelledby": id },
      heading(3, id, [when(time), satellite].filter(Boolean).join(" · ")),
      row(this.#session.player.button(t("play"), id), button(t("wakes.not_me"), () => this.#session.run(refute))),
    );
  }

  async #choose(entry) {
    const picker = new Picker(this.#session, 3, (frame) => this.#explain(entry, frame, this.#explaining.carryOut));
    await picker.load();
    this.#explaining = { entry, picker, carryOut: isFresh(entry) };
    this.#session.focus("meant");
  }

  async #explain(entry, frame, carryOut, confirmed = false) {
    const result = await this.#session.ask("explain", { heard_id: entry.id, frame, carry_out: carryOut, confirmed });
    if (result.needs_yes) {
      this.#explaining = { entry, carryOut, risky: result };
      return this.#session.focus("risky");
    }
    this.#explaining = null;
    await this.load();
    this.#session.tell(`${t("heard.learned", { label: result.label })} ${result.reply}`.trim(), { isError: result.failed });
  }

  async #dismiss({ id }) {
    await this.#session.ask("dismiss", { heard_id: id });
    await this.load();
    this.#session.focus("heard");
  }
}

const isFresh = (entry) => Date.now() / 1000 - entry.time < FRESH_SECONDS;

function headline({ outcomes, reason }) {
  const kind = ["learned", "corrected", "acted", "asked"].find((one) => outcomes[one]);
  if (kind) return t(`outcome.${kind}`, { label: outcomes[kind].label });
  return t({ no_speech: "outcome.silence", sure: "outcome.understood" }[reason] ?? "outcome.missed");
}
