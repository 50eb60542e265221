// The translations: one PO file for each language, and a made-up language for testing.

import { existsSync, readFileSync } from "node:fs";
import { parse } from "@messageformat/parser";
import PO from "pofile";
import { split } from "./source.js";

const NAMES = JSON.parse(readFileSync("src/platform/i18n/languages.json", "utf8"));

export const TRANSLATED = Object.keys(NAMES).filter((language) => language !== "en");
export const PSEUDO = "en-XA";

export const pathOf = (language) => `i18n/${language}.po`;

export const readCatalog = (language) =>
  existsSync(pathOf(language)) ? PO.parse(readFileSync(pathOf(language), "utf8")) : new PO();

export const messageOf = ({ msgctxt, msgid }) => (msgctxt ? `${msgctxt}|${msgid}` : msgid);

export const isTranslated = ({ msgstr, flags, obsolete }) => msgstr[0] && !flags.fuzzy && !obsolete;

/** Every part of an ICU message, in the order written. */
export function tokensOf(text) {
  const flatten = (token) => [token, ...(token.cases ?? []).flatMap(within)];
  const within = ({ tokens }) => tokens.flatMap(flatten);
  return parse(text).flatMap(flatten);
}

function rewrite(text, type, change) {
  const parts = tokensOf(text).filter((token) => token.type === type);
  return parts.reduceRight(
    (all, { ctx: { offset, text: part } }) =>
      all.slice(0, offset) + change(part) + all.slice(offset + part.length),
    text,
  );
}

const PLAIN = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
const ACCENTED = "àƀçðéƒĝĥîĵķĺɱñöþǫŕšţûṽŵẋýžÀƁÇÐÉƑĜĤÎĴĶĹṀÑÖÞǪŔŠŢÛṼŴẊÝŽ";

/** About a third longer, like German, and with no plain letter left to mistake for English. */
const pseudoTranslated = (text) =>
  rewrite(text, "content", (part) =>
    part.replace(/[aeiou]/g, "$&$&").replace(/[a-z]/gi, (each) => ACCENTED[PLAIN.indexOf(each)]),
  );

/** Keeps a name or a code in Latin letters from turning the sentence around it. */
const isolated = (text) => rewrite(text, "argument", (part) => `\u2068${part}\u2069`);

const RIGHT_TO_LEFT = /\p{Script=Arabic}|\p{Script=Hebrew}/u;

/** By message. */
export function translationsOf(language, messages) {
  if (language === PSEUDO)
    return new Map([...messages.keys()].map((each) => [each, pseudoTranslated(split(each).text)]));
  const items = readCatalog(language).items.filter(isTranslated);
  const prepared = RIGHT_TO_LEFT.test(NAMES[language]) ? isolated : String;
  return new Map(items.map((item) => [messageOf(item), prepared(item.msgstr[0])]));
}
