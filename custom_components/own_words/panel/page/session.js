// One person's page: requests about them, and what to tell the user of each.

import { Player } from "./player.js";
import { explain } from "./strings.js";

export class Session {
  notice = null;
  player = new Player(this);
  #isBusy = false;

  constructor(panel, entryId) {
    this.panel = panel;
    this.entryId = entryId;
  }

  get hass() {
    return this.panel.hass;
  }

  get profile() {
    return this.panel.profiles.find((one) => one.entry_id === this.entryId);
  }

  draw() {
    this.panel.draw();
  }

  /** Redraw, and move the focus to what has taken the place of a control. */
  focus(id) {
    this.draw();
    this.panel.shadowRoot.getElementById(id)?.focus();
  }

  ask(name, fields) {
    return this.hass.callWS(this.#message(name, fields));
  }

  /** Return the function that ends the subscription. */
  async subscribe(name, fields, onEvent, resubscribe = false) {
    const end = await this.hass.connection.subscribeMessage(onEvent, this.#message(name, fields), { resubscribe });
    // Ending fails only if the connection has gone, which has ended it already.
    return () => end().catch(() => {});
  }

  async fetch(path, body) {
    const init = body && { method: "POST", body };
    const response = await this.hass.fetchWithAuth(`/api/own_words/${this.entryId}/${path}`, init);
    if (response.ok) return response;
    const plain = { code: { 401: "unauthorized", 413: "proxy_limit" }[response.status], message: response.statusText };
    throw await response.json().catch(() => plain);
  }

  /** Do what a control asks for. A shaky hand's second press does nothing. */
  async run(work) {
    if (this.#isBusy) return;
    this.#isBusy = true;
    this.notice = null;
    try {
      await work();
    } catch (error) {
      this.tell(explain(error), { isError: true });
    } finally {
      this.#isBusy = false;
      this.draw();
    }
  }

  tell(text, { isError = false, undo } = {}) {
    this.notice = { text, isError, undo };
    this.focus("notice");
  }

  /** What the page remembers in this browser. It never holds speech. */
  recall(key) {
    return JSON.parse(localStorage.getItem(`own_words.${this.entryId}.${key}`));
  }

  remember(key, value) {
    localStorage.setItem(`own_words.${this.entryId}.${key}`, JSON.stringify(value));
  }

  #message(name, fields) {
    return { type: `own_words/${name}`, entry_id: this.entryId, ...fields };
  }
}
