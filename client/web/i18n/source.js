// The messages that the source holds. Each is known by its English text, after a `context|` if any.

import { readdirSync, readFileSync } from "node:fs";

/** A call of `t` or `rich`, with its message if that is written in the call, as it must be. */
export const CALL = /(?<![\w.]|function )(t|rich)\(\s*("(?:[^"\\]|\\.)*")?/g;

const filesIn = (folder) =>
  readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? filesIn(`${folder}/${entry.name}`) : `${folder}/${entry.name}`,
  );

export function split(message) {
  const [, context, text] = message.match(/^(?:([\w ]+)\|)?(.*)$/s);
  return { context, text };
}

/**
 * Each message's files, and its key in a compiled catalog. The page's own messages are numbered,
 * which keeps catalogs small. What the server says is looked up by the key that it sends.
 */
export function readMessages() {
  const messages = new Map();
  for (const file of filesIn("src").sort()) {
    if (!/\.tsx?$/.test(file)) continue;
    for (const [call, , literal] of readFileSync(file, "utf8").matchAll(CALL)) {
      if (!literal) throw new Error(`${file}: ${call}…) needs its message in double quotes.`);
      const message = JSON.parse(literal);
      if (!messages.has(message)) messages.set(message, { key: messages.size, files: new Set() });
      messages.get(message).files.add(file);
    }
  }
  const said = JSON.parse(readFileSync("i18n/server.gen.json", "utf8"));
  for (const [message, note] of Object.entries(said)) {
    const key = /^(refusal|name) /.test(message) ? split(message).context : message;
    messages.set(message, { key, files: new Set(), note });
  }
  return messages;
}
