// Success over the weeks: a table whose rows are bars.

import { h } from "./dom.js";
import { t } from "./strings.js";
import { card, hint } from "./widgets.js";

const OUTCOMES = ["understood", "asked", "missed", "wrong"];

export function renderWeeks(weeks) {
  const rows = Object.entries(weeks).reverse();
  if (!rows.length) return card("weeks", t("weeks"), hint(t("weeks.empty")));
  const week = ([monday, counts]) => {
    const total = OUTCOMES.reduce((sum, outcome) => sum + counts[outcome], 0) || 1;
    const date = new Date(`${monday}T12:00`).toLocaleDateString(undefined, { day: "numeric", month: "short" });
    const part = (outcome) => h("span", { class: outcome, style: `flex:${counts[outcome]}` });
    return h(
      "tr",
      { key: monday },
      h("th", { scope: "row" }, date),
      h(
        "td",
        null,
        h("div", { class: "bar", "aria-hidden": "true" }, OUTCOMES.map(part)),
        t("weeks.counts", { percent: Math.round((100 * counts.understood) / total), ...counts }),
      ),
    );
  };
  const key = (outcome) => h("span", null, h("i", { class: outcome }), t(`weeks.${outcome}`));
  return card(
    "weeks",
    t("weeks"),
    h("div", { class: "row legend", "aria-hidden": "true" }, OUTCOMES.map(key)),
    h(
      "table",
      null,
      h("thead", null, h("tr", null, h("th", { scope: "col" }, t("weeks.week")), h("th", { scope: "col" }, t("weeks.result")))),
      h("tbody", null, rows.map(week)),
    ),
  );
}
