// Plays recordings, one at a time. They are fetched with the user's login.

import { t } from "./strings.js";
import { button } from "./widgets.js";

const RATE = 16000;
const WORD_MARGIN_SECONDS = 0.04;

export class Player {
  #session;
  #output = null;
  #playing = null;

  constructor(session) {
    this.#session = session;
  }

  async load(id) {
    const response = await this.#session.fetch(`recording/${id}`);
    return new OfflineAudioContext(1, 1, RATE).decodeAudioData(await response.arrayBuffer());
  }

  /** Play a whole recording, or from one time to another. */
  async play(id, span) {
    this.#output ??= new AudioContext();
    const buffer = await this.load(id);
    const [start, end] = span ?? [0, buffer.duration];
    this.stop();
    const source = new AudioBufferSourceNode(this.#output, { buffer });
    source.connect(this.#output.destination);
    source.onended = () => {
      if (this.#playing?.source === source) this.#playing = null;
      this.#session.draw();
    };
    source.start(0, Math.max(0, start - WORD_MARGIN_SECONDS), end - start + 2 * WORD_MARGIN_SECONDS);
    this.#playing = { source, key: `${id} ${span}` };
    this.#session.draw();
  }

  stop() {
    this.#playing?.source.stop();
  }

  button(label, id, span) {
    const key = `${id} ${span}`;
    if (this.#playing?.key === key) return button(t("stop_playing"), () => this.stop(), { key });
    return button(label, () => this.#session.run(() => this.play(id, span)), { key });
  }
}
