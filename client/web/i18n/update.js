// Brings the PO files in line with the source, and lists what is left for a translator to do.
// With --check it changes nothing.

import { writeFileSync } from "node:fs";
import PO from "pofile";
import { messageOf, pathOf, readCatalog, TRANSLATED } from "./catalogs.js";
import { faultsOf } from "./check.js";
import { readMessages, split } from "./source.js";

const messages = readMessages();

function update(language) {
  const catalog = readCatalog(language);
  const old = new Map(catalog.items.map((item) => [messageOf(item), item]));
  catalog.headers = {
    "MIME-Version": "1.0",
    "Content-Type": "text/plain; charset=utf-8",
    "Content-Transfer-Encoding": "8bit",
    ...catalog.headers,
    Language: language,
  };
  catalog.items = [...messages].map(([message, { files, note }]) => {
    const { context, text } = split(message);
    return Object.assign(old.get(message) ?? new PO.Item(), {
      msgctxt: context ?? null,
      msgid: text,
      references: [...files].slice(0, 1),
      extractedComments: note ? [note] : [],
    });
  });
  writeFileSync(pathOf(language), catalog.toString());
}

if (!process.argv.includes("--check")) TRANSLATED.forEach(update);
const faults = TRANSLATED.flatMap((each) => faultsOf(each, readCatalog(each).items, messages));
if (faults.length) {
  console.error(
    `${faults.join("\n")}\ndocs/programmers/contributing.md says how to put this right.`,
  );
  process.exitCode = 1;
}
