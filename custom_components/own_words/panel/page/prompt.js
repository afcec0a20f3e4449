// Shows what a command changes, with no words to read out.

import { h } from "./dom.js";
import { capital, has, t } from "./strings.js";
import { hint } from "./widgets.js";

// For each domain, its icon at rest and at work.
const ICONS = {
  climate: ["thermometer-low", "thermometer-high"],
  cover: ["window-shutter", "window-shutter-open"],
  fan: ["fan-off", "fan"],
  light: ["lightbulb-off-outline", "lightbulb-on"],
  lock: ["lock", "lock-open-variant"],
  media_player: ["pause-circle-outline", "play-circle"],
  valve: ["valve-closed", "valve-open"],
};
const PLAIN_ICONS = ["toggle-switch-off-outline", "toggle-switch"];
const WINDING_DOWN = new Set(["off", "close", "lock", "pause", "mute", "dock", "less"]);

export const titleOf = ({ device, frame }) => device || t(`scene.${frame.action}.title`);

export function renderPrompt(prompt) {
  const { frame, domain, label } = prompt;
  if (!prompt.device || frame.action === "sentence") {
    return h("p", { class: "scene" }, t(`scene.${frame.action}`, { label }));
  }
  const [resting, working] = ICONS[domain] ?? PLAIN_ICONS;
  const isDown = WINDING_DOWN.has(frame.action) || WINDING_DOWN.has(frame.value);
  const [before, after] = states(prompt);
  const side = (title, text, isWorking) =>
    h(
      "div",
      { class: isWorking ? "state working" : "state" },
      hint(title),
      h("ha-icon", { icon: `mdi:${isWorking ? working : resting}`, "aria-hidden": "true" }),
      h("strong", null, text),
    );
  return [
    h(
      "div",
      { class: "change" },
      side(t("prompt.before"), before, isDown),
      h("span", { class: "arrow", "aria-hidden": "true" }, "→"),
      side(t("prompt.after"), after, !isDown),
    ),
    h("p", null, t("prompt.hint")),
  ];
}

function states({ frame: { action, value }, label }) {
  if (has(`state.${action}.before`)) return [t(`state.${action}.before`), t(`state.${action}.after`)];
  const key = [`state.${action}.${value}`, `state.${action}`].find(has);
  return [t("state.as_it_is"), key ? t(key, { value }) : capital(label)];
}
