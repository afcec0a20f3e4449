// The page's text. A phrase that a language lacks falls back to English.

let phrases = {};
let localize;
export let language = "en";

export async function loadStrings(hass, available) {
  const wanted = hass.language;
  localize = await hass.loadBackendTranslation("exceptions", "own_words");
  language = [wanted, wanted.split("-")[0]].find((one) => available.includes(one)) ?? "en";
  const files = [...new Set(["en", language])].map(async (name) => {
    const response = await fetch(new URL(`strings/${name}.json`, import.meta.url));
    return response.json();
  });
  phrases = Object.assign({}, ...(await Promise.all(files)));
}

export const has = (key) => key in phrases;

export function t(key, values = {}) {
  const forms = "count" in values ? [new Intl.PluralRules(language).select(values.count), "other"] : [];
  const phrase = phrases[forms.map((form) => `${key}.${form}`).find(has) ?? key];
  return phrase.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

export const capital = (text) => text.charAt(0).toLocaleUpperCase() + text.slice(1);

export const when = (seconds) =>
  new Date(seconds * 1000).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

export function explain(error) {
  const [key, values] = [`error.${error.code}`, { detail: error.message ?? "" }];
  return localize(`component.own_words.${error.code}.message`, values) || t(has(key) ? key : "error.unknown", values);
}
