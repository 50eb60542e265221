// What is wrong with a catalog, if anything.

import MessageFormat from "@messageformat/core";
import { isTranslated, messageOf, tokensOf } from "./catalogs.js";

/** A word that agrees with a noun is given these, though English has no use for them. */
const AGREEMENT = ["gender", "number"];

const placeholdersOf = (text) => new Set(tokensOf(text).flatMap(({ arg }) => arg ?? []));

function faultIn(language, { msgctxt, msgid, msgstr: [text] }) {
  try {
    new MessageFormat(language).compile(text);
  } catch (error) {
    return `is not valid ICU (${error.message.split("\n")[0]})`;
  }
  const [given, used] = [placeholdersOf(msgid), placeholdersOf(text)];
  const allowed = [...given, ...(msgctxt === "agrees" ? AGREEMENT : [])];
  const unknown = [...used].find((name) => !allowed.includes(name));
  if (unknown) return `has no {${unknown}} to fill in`;
  const lost = [...given].find((name) => !used.has(name));
  return lost && `leaves out {${lost}}`;
}

export function faultsOf(language, items, messages) {
  const known = new Set(items.filter(isTranslated).map(messageOf));
  const missing = [...messages.keys()].filter((message) => !known.has(message));
  const faults = items.map((item) => {
    const message = messageOf(item);
    if (!messages.has(message)) return [message, "is unused"];
    return [message, isTranslated(item) && faultIn(language, item)];
  });
  return [...missing.map((message) => [message, "is missing"]), ...faults]
    .filter(([, fault]) => fault)
    .map(([message, fault]) => `${language}: "${message}" ${fault}.`);
}
