// The element that Home Assistant shows: a header, the tabs and one view.

import { Commands } from "./commands.js";
import { Data } from "./data.js";
import { h, patch } from "./dom.js";
import { Heard } from "./heard.js";
import { Practice } from "./practice.js";
import { Session } from "./session.js";
import { explain, language, loadStrings, t } from "./strings.js";
import { Teach } from "./teach.js";
import { button, card, hint, select, warning } from "./widgets.js";

const VIEWS = { teach: Teach, heard: Heard, commands: Commands, practice: Practice, data: Data };
const CHOSEN = "own_words.person";
const REFRESH_MS = 200;

class OwnWordsPanel extends HTMLElement {
  profiles = null;
  #session = null;
  #view = null;
  #tab = "teach";
  #isNarrow = false;
  #unsubscribe = null;
  #refreshing = null;
  #isStale = false;

  constructor() {
    super();
    this.attachShadow({ mode: "open" });
  }

  set narrow(isNarrow) {
    this.#isNarrow = isNarrow;
    this.draw();
  }

  set route({ path }) {
    const tab = Object.keys(VIEWS).find((name) => path === `/${name}`) ?? "teach";
    if (tab === this.#tab) return;
    this.#tab = tab;
    if (this.#session) this.#show();
  }

  async connectedCallback() {
    await loadStrings(this.hass, this.panel.config.languages);
    this.profiles = await this.hass.callWS({ type: "own_words/profiles" });
    const chosen = this.profiles.find((one) => one.entry_id === localStorage.getItem(CHOSEN));
    if (this.isConnected) await this.#open((chosen ?? this.profiles[0])?.entry_id);
  }

  disconnectedCallback() {
    this.#close();
  }

  draw() {
    if (!this.profiles) return;
    patch(this.shadowRoot, [
      h("link", { rel: "stylesheet", href: new URL("style.css", import.meta.url).href }),
      h("div", { lang: language }, this.#header(), h("main", null, this.#body())),
    ]);
  }

  #close() {
    this.#view?.close?.();
    this.#session?.player.stop();
    this.#unsubscribe?.then((end) => end());
    this.#session = this.#view = this.#unsubscribe = null;
  }

  async #open(entryId) {
    this.#close();
    if (!entryId) return this.draw();
    localStorage.setItem(CHOSEN, entryId);
    this.#session = new Session(this, entryId);
    this.#unsubscribe = this.#session.subscribe("subscribe", {}, () => this.#refresh(), true);
    this.#show();
  }

  #show() {
    this.#view?.close?.();
    this.#session.player.stop();
    this.#session.notice = null;
    this.#view = new VIEWS[this.#tab](this.#session);
    this.draw();
    this.#refresh();
  }

  /** Ask again, once at a time however fast things change. */
  #refresh() {
    this.#isStale = true;
    this.#refreshing ??= (async () => {
      while (this.#isStale && this.#session) {
        this.#isStale = false;
        const session = this.#session;
        try {
          this.profiles = await this.hass.callWS({ type: "own_words/profiles" });
          if (session.profile) await this.#view?.load?.();
        } catch (error) {
          session.notice = { text: explain(error), isError: true };
        }
        this.draw();
        if (this.#isStale) await new Promise((done) => setTimeout(done, REFRESH_MS));
      }
      this.#refreshing = null;
    })();
  }

  #header() {
    const toggleMenu = () => this.dispatchEvent(new Event("hass-toggle-menu", { bubbles: true, composed: true }));
    const profile = this.#session?.profile;
    const tab = (name) =>
      h("a", { key: name, href: `/own-words/${name}`, "aria-current": name === this.#tab && "page" }, t(`tab.${name}`));
    const people = this.profiles.map((one) => [one.entry_id, one.name]);
    return h(
      "header",
      null,
      h(
        "div",
        { class: "title" },
        (this.#isNarrow || this.hass.dockedSidebar === "always_hidden") &&
          button("☰", toggleMenu, { class: "menu", "aria-label": t("menu") }),
        h("h1", null, profile ? t("title.person", { name: profile.name }) : t("title")),
        people.length > 1 && select(t("person"), this.#session?.entryId, people, (id) => this.#open(id)),
      ),
      profile && h("nav", { "aria-label": t("title") }, Object.keys(VIEWS).map(tab)),
    );
  }

  #body() {
    const profile = this.#session?.profile;
    if (!profile) return card("nobody", t("nobody"), hint(t("nobody.hint")));
    const { notice } = this.#session;
    return [
      profile.problems.length > 0 && warning(t("status.repair")),
      !profile.ready && warning(t("status.loading")),
      profile.ready && profile.waiting > 0 && warning(t("status.waiting", { count: profile.waiting })),
      !profile.learning && warning(t("status.paused")),
      notice &&
        h(
          "div",
          { key: "notice", class: notice.isError ? "notice error" : "notice" },
          h("p", { id: "notice", tabindex: "-1", role: notice.isError ? "alert" : "status" }, notice.text),
          notice.undo && button(t("undo"), () => this.#session.run(notice.undo)),
        ),
      h("div", { key: `${profile.entry_id} ${this.#tab}` }, this.#view.render()),
    ];
  }
}

if (!customElements.get("own-words-panel")) customElements.define("own-words-panel", OwnWordsPanel);
