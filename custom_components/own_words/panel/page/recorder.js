// Gets one take: from this browser, at a satellite, or from a file.

import { h } from "./dom.js";
import { canRecord, levelOf, openMicrophone } from "./microphone.js";
import { explain, t } from "./strings.js";
import { button, field, fileButton, hint, mainButton, row, select, warning } from "./widgets.js";

const BROWSER = "browser";
const FILES = ".wav,.flac,.mp3,.m4a,.ogg,audio/*";

export class Recorder {
  #session;
  #frame;
  #onTake;
  #isWakeCheck;
  #satellites = [];
  #source = BROWSER;
  #live = null;
  #error = null;

  /** With no frame, the take is practice. A wake check leaves the waking to the person. */
  constructor(session, frame, onTake, { isWakeCheck = false } = {}) {
    this.#session = session;
    this.#frame = frame;
    this.#onTake = onTake;
    this.#isWakeCheck = isWakeCheck;
  }

  get isListening() {
    return this.#live !== null;
  }

  async load() {
    this.#satellites = (await this.#session.ask("satellites")).satellites;
    const usable = this.#sources().map(([id]) => id).filter((id) => id !== BROWSER || canRecord());
    const wanted = this.#session.recall("source");
    if (!this.#live) this.#source = usable.includes(wanted) ? wanted : (usable[0] ?? BROWSER);
  }

  close() {
    for (const end of this.#live?.ends ?? []) end();
    this.#live = null;
  }

  render(label = t("record"), start = mainButton) {
    if (this.#live) return this.#renderLive(this.#live);
    const sources = this.#sources();
    if (!sources.length) return warning(t("record.no_satellite"));
    const choose = (source) => {
      this.#session.remember("source", (this.#source = source));
      this.#error = null;
      this.#session.draw();
    };
    const upload = (file) => this.#session.run(() => this.#upload(file));
    return h(
      "div",
      { key: "recorder" },
      this.#error && h("p", { class: "warning", id: "refusal", tabindex: "-1", role: "alert" }, this.#error),
      !canRecord() && !this.#isWakeCheck && !this.#error && hint(t("error.microphone_insecure")),
      (sources.length > 1 || this.#isWakeCheck) && select(t("record.source"), this.#source, sources, choose),
      row(
        start(label, () => this.#session.run(() => this.#start()), { id: "record" }),
        !this.#isWakeCheck && fileButton(t("record.upload"), FILES, upload),
      ),
    );
  }

  #renderLive({ status, level, finish }) {
    const cancel = () => {
      this.close();
      this.#session.focus("record");
    };
    return h(
      "div",
      { key: "listening", class: "listening" },
      h("p", { id: "listening", tabindex: "-1", role: "status" }, status),
      finish && field(t("record.level"), h("meter", { value: level })),
      row(finish && mainButton(t("record.finish"), finish), button(t("cancel"), cancel)),
    );
  }

  #sources() {
    const satellites = this.#satellites.map((one) => [one.entity_id, one.name]);
    return this.#isWakeCheck ? satellites : [[BROWSER, t("record.browser")], ...satellites];
  }

  async #start() {
    this.#session.player.stop();
    const live = (this.#live = { status: t("record.opening"), level: 0, ends: [] });
    // Cancel may be pressed while the browser is still asking for the microphone.
    live.onClose = (end) => (this.#live === live ? live.ends.push(end) : end());
    const { connection } = this.#session.hass;
    const onLost = () => this.#conclude({ error: ["connection_lost", ""] });
    connection.addEventListener("disconnected", onLost);
    live.onClose(() => connection.removeEventListener("disconnected", onLost));
    this.#error = null;
    this.#session.focus("listening");
    try {
      await (this.#source === BROWSER ? this.#listenHere(live) : this.#listenAtSatellite(live));
    } catch (error) {
      await this.#conclude({ error: [error.code, error.message] });
    }
  }

  async #listenHere(live) {
    const { socket } = this.#session.hass.connection;
    const waiting = [];
    let handler = null;
    const send = (...batches) => {
      waiting.push(...batches);
      while (handler !== null && waiting.length) {
        socket.send(new Uint8Array([handler, ...new Uint8Array(waiting.shift().buffer)]));
      }
    };
    const microphone = await openMicrophone((samples) => {
      send(samples);
      live.level = levelOf(samples);
      this.#session.draw();
    });
    live.onClose(microphone.close);
    const onEvent = (event) => {
      if (!("handler" in event)) return this.#conclude(event, { isHere: true });
      handler = event.handler;
      live.status = t("record.speak");
      live.finish = () => send(new Int16Array());
      send();
    };
    live.onClose(await this.#session.subscribe("listen", { frame: this.#frame, rate: microphone.rate }, onEvent));
  }

  async #listenAtSatellite(live) {
    const { entity_id: satellite_id, name } = this.#satellites.find((one) => one.entity_id === this.#source);
    const fields = { frame: this.#frame, satellite_id };
    live.onClose(await this.#session.subscribe("borrow", fields, (event) => this.#conclude(event)));
    live.status = t("record.wake_and_speak", { name });
    if (this.#isWakeCheck) return;
    // The answer comes only when the satellite has spoken. Cancel must work meanwhile.
    this.#session.ask("open_microphone", { satellite_id }).then(({ opened }) => {
      if (opened) live.status = t("record.speak_at", { name });
      this.#session.draw();
    });
  }

  async #upload(file) {
    const query = new URLSearchParams({ frame: JSON.stringify(this.#frame) });
    await this.#conclude(await (await this.#session.fetch(`take?${query}`, file)).json());
  }

  async #conclude(take, { isHere = false } = {}) {
    this.close();
    this.#error = take.error && explain({ code: take.error[0], message: take.error[1] });
    if (this.#error) this.#session.focus("refusal");
    else await this.#onTake(take, isHere);
  }
}
