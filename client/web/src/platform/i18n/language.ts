// Which language the page is in, and fetching its catalog.

import { batch } from "@preact/signals";
import { preference } from "../storage/prefs";
import { oneOf } from "../storage/storage";
import { type Catalog, catalog, locale } from "./i18n";
import LANGUAGES from "./languages.json";

/** Made up from the English, to find text that is cut off or left untranslated. */
const PSEUDO = "en-XA";

const OFFERED = Object.keys(LANGUAGES);

/** Empty for the browser's preference. */
export const chosenLanguage = preference("language", oneOf("", PSEUDO, ...OFFERED));

const baseOf = (tag: string) => tag.split("-")[0];
const varietyOf = (language: string) =>
  navigator.languages.find((tag) => baseOf(tag) === baseOf(language));

export const wantedLanguage = () =>
  chosenLanguage.peek() ||
  navigator.languages.flatMap((tag) => OFFERED.filter((each) => baseOf(each) === baseOf(tag)))[0] ||
  "en";

/** The first table's messages come alone, and the rest with the other screens. */
const parts = new Set(["first"]);
let failures = 0;
let isIncomplete = false;

export const addressOf = (name: string) =>
  document.querySelector<HTMLMetaElement>(`meta[name=lazy-${name}]`)?.content ?? "";

async function fetchPart(language: string, part: string): Promise<Catalog> {
  // A browser remembers a failed import, so each retry needs an address of its own.
  const address = addressOf("catalog").replace("*", `${language}-${part}`);
  return (await import(failures ? `${address}?${failures}` : address)).default;
}

/** If the catalog cannot be fetched this rejects, and the page stays in the language that it has. */
export async function loadLanguage(part = "first") {
  parts.add(part);
  const [language, size] = [wantedLanguage(), parts.size];
  const needed = language === "en" ? [] : [...parts];
  const fetched = await Promise.all(needed.map((each) => fetchPart(language, each))).catch(
    (error) => {
      failures++;
      isIncomplete = true;
      throw error;
    },
  );
  if (language !== wantedLanguage() || size !== parts.size) return; // A later call has taken over.
  isIncomplete = false;
  batch(() => {
    catalog.value = Object.assign({}, ...fetched);
    locale.value = `${varietyOf(language) ?? language}`.replace(/-u-.*|$/, "-u-ca-gregory-nu-latn");
  });
  const dir = /^(ar|fa|he|ur)\b/.test(language) ? "rtl" : "ltr";
  Object.assign(document.documentElement, { lang: language, dir });
}

export const retryLanguage = () => isIncomplete && loadLanguage().catch(() => {});
