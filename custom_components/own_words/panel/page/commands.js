// The Commands view: what has been taught, by room and device, and how well it works.

import { groupBy, h } from "./dom.js";
import { Lessons } from "./lessons.js";
import { capital, t } from "./strings.js";
import { renderWeeks } from "./weeks.js";
import { button, card, heading, hint, matches, row, textField, warning } from "./widgets.js";

const PAGE = 40;
const FEWEST_TO_SEARCH = 9;
const RELIABLE = 0.9;

export class Commands {
  #session;
  #summary = null;
  #query = "";
  #shown = PAGE;
  #lessons = null;

  constructor(session) {
    this.#session = session;
  }

  async load() {
    [this.#summary] = await Promise.all([this.#session.ask("commands"), this.#lessons?.load()]);
  }

  render() {
    if (!this.#summary) return hint(t("loading"));
    if (this.#lessons) return this.#lessons.render();
    const { commands, untaught, weeks, is_measuring } = this.#summary;
    const troubled = commands.filter((one) => one.suspects || one.confused.length || one.is_gone);
    return [
      troubled.length > 0 &&
        card("troubled", t("commands.troubled"), troubled.slice(0, PAGE).map((one) => this.#renderCommand(one, "troubled", 3))),
      card(
        "commands",
        t("commands"),
        hint(t(commands.length ? "commands.hint" : "commands.empty")),
        h("p", { class: "hint", role: "status" }, is_measuring && t("commands.measuring")),
        this.#renderRooms(commands),
      ),
      untaught.length > 0 &&
        card("untaught", t("untaught"), hint(t("untaught.hint")), h("ul", null, untaught.map((label) => h("li", null, capital(label))))),
      renderWeeks(weeks),
    ];
  }

  #renderRooms(commands) {
    const roomOf = (one) => one.room ?? t(one.device ? "no_room" : "commands.no_device");
    const place = (one) => `${one.room ? 0 : 1} ${roomOf(one)} ${one.device ?? ""} ${one.label}`;
    const found = commands
      .filter((one) => matches(this.#query, one.label, roomOf(one)))
      .sort((one, other) => place(one).localeCompare(place(other), undefined, { numeric: true }));
    const search = (query) => {
      [this.#query, this.#shown] = [query, PAGE];
      this.#session.draw();
    };
    const more = () => {
      const first = found[this.#shown];
      this.#shown += PAGE;
      this.#session.focus(idOf(first, "all"));
    };
    const renderDevice = ([device, members]) =>
      h("div", { key: device }, device && h("h4", null, device), members.map((one) => this.#renderCommand(one, "all", device ? 5 : 4)));
    return [
      commands.length >= FEWEST_TO_SEARCH && textField(t("commands.search"), this.#query, search, { type: "search" }),
      [...groupBy(found.slice(0, this.#shown), roomOf)].map(([room, members]) =>
        h("div", { key: room }, h("h3", { class: "room" }, room), [...groupBy(members, (one) => one.device)].map(renderDevice)),
      ),
      found.length > this.#shown && row(button(t("commands.more", { count: found.length - this.#shown }), more, { id: "more" })),
    ];
  }

  #renderCommand(command, list, level) {
    const id = idOf(command, list);
    const label = capital(command.label);
    const open = async () => {
      const lessons = new Lessons(this.#session, command, () => {
        this.#lessons = null;
        this.#session.focus("commands");
        this.#session.focus(id);
      });
      await lessons.load();
      this.#lessons = lessons;
      this.#session.focus("lessons");
    };
    const name = t("commands.lessons", { count: command.lessons });
    return h(
      "div",
      { key: id, class: "item command" },
      h(
        "div",
        null,
        heading(level, `${id} title`, label),
        hint(reliability(command)),
        command.is_gone && warning(t("commands.gone")),
        command.confused.map((other) => warning(t("commands.confused", { label: other }))),
        command.suspects > 0 && warning(t("commands.suspects", { count: command.suspects })),
      ),
      button(name, () => this.#session.run(open), { id, "aria-label": `${name}: ${label}` }),
    );
  }
}

const idOf = (command, list) => `${list} ${JSON.stringify(command.frame)}`;

function reliability({ lessons, tried, recognised }) {
  if (!tried) return t(lessons > 1 ? "reliability.unknown" : lessons ? "reliability.single" : "reliability.against");
  return t(recognised >= RELIABLE * tried ? "reliability.good" : "reliability.weak", { recognised, tried });
}
