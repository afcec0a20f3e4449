// The few controls that every view is made of.

import { h } from "./dom.js";

export const button = (label, onclick, props = {}) =>
  h("button", { type: "button", key: props.id ?? label, onclick, ...props }, label);

export const mainButton = (label, onclick, props = {}) =>
  button(label, onclick, { class: "main", ...props });

export const row = (...children) => h("div", { class: "row" }, children);

export const hint = (text) => h("p", { class: "hint" }, text);

export const warning = (text) => h("p", { class: "warning" }, text);

export const heading = (level, id, text) => h(`h${level}`, { id, tabindex: "-1" }, text);

export const card = (id, title, ...children) =>
  h("section", { class: "card", key: id, "aria-labelledby": id }, heading(2, id, title), children);

export const field = (label, control) => h("label", { class: "field", key: label }, h("span", null, label), control);

export const textField = (label, value, onChange, props = {}) =>
  field(label, h("input", { type: "text", value, oninput: (e) => onChange(e.target.value), ...props }));

export const select = (label, value, options, onChange) =>
  field(
    label,
    h(
      "select",
      { value, onchange: (event) => onChange(event.target.value) },
      options.map(([key, name]) => h("option", { key, value: key }, name)),
    ),
  );

export const checkbox = (label, checked, onChange) =>
  h(
    "label",
    { class: "check" },
    h("input", { type: "checkbox", checked, onchange: (event) => onChange(event.target.checked) }),
    label,
  );

export function fileButton(label, accept, onFile) {
  const onchange = ({ target }) => {
    const [file] = target.files;
    // Otherwise the same file could not be chosen twice.
    target.value = "";
    if (file) onFile(file);
  };
  return h(
    "span",
    { key: label },
    button(label, ({ target }) => target.nextSibling.click()),
    h("input", { type: "file", accept, hidden: true, onchange }),
  );
}

export const matches = (query, ...texts) =>
  texts.join(" ").toLocaleLowerCase().includes(query.trim().toLocaleLowerCase());
