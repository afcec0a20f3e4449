// A recording's outline, with the found words marked on it.

import { h } from "./dom.js";
import { has, t } from "./strings.js";

const BARS = 160;

export const wordName = (slot) => (has(`slot.${slot}`) ? t(`slot.${slot}`) : slot.replace("field:", ""));

export function outlineOf(buffer) {
  const samples = buffer.getChannelData(0);
  const peaks = new Float32Array(BARS);
  samples.forEach((sample, index) => {
    const bar = Math.floor((index * BARS) / samples.length);
    peaks[bar] = Math.max(peaks[bar], Math.abs(sample));
  });
  const loudest = Math.max(...peaks, 1e-4);
  const bars = [...peaks].map((peak, bar) => {
    const height = 1 + (47 * peak) / loudest;
    return `M${bar + 0.5} ${25 - height / 2}v${height}`;
  });
  return { path: bars.join(""), seconds: buffer.duration };
}

export function renderWaveform({ path, seconds }, words) {
  const share = (time) => `${(100 * time) / seconds}%`;
  const mark = ([slot, [start, end]]) =>
    h("span", { class: "word", style: `left:${share(start)};width:${share(end - start)}` }, wordName(slot));
  const label = t("waveform", { seconds: seconds.toFixed(1), count: Object.keys(words).length });
  return h(
    "div",
    { class: "waveform", role: "img", "aria-label": label },
    Object.entries(words).map(mark),
    h("svg", { viewBox: `0 0 ${BARS} 50`, preserveAspectRatio: "none" }, h("path", { d: path })),
  );
}
