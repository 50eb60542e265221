// Compiles ICU messages to functions at build time, so that no browser downloads a parser.

import { readFileSync } from "node:fs";
import MessageFormat from "@messageformat/core";
import compileModule from "@messageformat/core/compile-module.js";
import { CALL, split } from "./source.js";

/** A module's source. Digits are Latin in every language, as on the clock and in codes. */
export const compile = (language, texts) =>
  compileModule(new MessageFormat(`${language}-u-nu-latn`, { returnType: "values" }), texts);

/** An esbuild plugin that turns each message in the source into its key and its English. */
export const inlineEnglish = (messages) => ({
  name: "inline-english",
  setup({ onLoad, onResolve }) {
    const texts = new Map([...messages].map(([message, { key }]) => [key, split(message).text]));
    onLoad({ filter: /[\\/]src[\\/].*\.tsx?$/ }, ({ path }) => {
      const imports = new Set();
      const source = readFileSync(path, "utf8").replace(CALL, (_, name, literal) => {
        const { key } = messages.get(JSON.parse(literal));
        if (!texts.get(key).includes("{"))
          return `${name}([${key},${JSON.stringify(texts.get(key))}]`;
        imports.add(`import message${key} from "message:${key}";`);
        return `${name}([${key},message${key}]`;
      });
      return { contents: source + [...imports].join(""), loader: "default" };
    });
    onResolve({ filter: /^message:/ }, ({ path }) => ({
      path: path.slice(8),
      namespace: "message",
    }));
    onLoad({ filter: /./, namespace: "message" }, ({ path }) => ({
      contents: compile("en", texts.get(Number(path))),
      resolveDir: ".",
    }));
  },
});
