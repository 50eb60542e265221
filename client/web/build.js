// Bundles the client into the Python package, with a gzip and a brotli copy of each text file.

import { createHash } from "node:crypto";
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, relative, sep } from "node:path";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { build } from "esbuild";
import { PSEUDO, TRANSLATED, translationsOf } from "./i18n/catalogs.js";
import { compile, inlineEnglish } from "./i18n/compile.js";
import { readMessages } from "./i18n/source.js";

const target = "../attrmatch_client/static";
const messages = readMessages();
const options = {
  outdir: join(target, "assets"),
  bundle: true,
  minify: true,
  format: "esm",
  // Set by CSS that cannot be lowered: `color-mix`, `:has` and `subgrid`, in this order.
  target: ["es2022", "safari16.2", "firefox121", "chrome117"],
  charset: "utf8",
  legalComments: "linked",
};

// esbuild puts what both downloads import into a file of its own. If the second imports all of the
// first, the first is that one file, which saves a request and compresses better.
const firstInOneFile = {
  name: "first-in-one-file",
  setup: ({ onLoad }) =>
    onLoad({ filter: /app[\\/]screens\.ts$/ }, ({ path }) => ({
      contents: `import "../main";${readFileSync(path, "utf8")}`,
      loader: "ts",
    })),
};

// The first table has no bytes to spare for MessagePack's extension types, its cache of keys,
// streams, big integers or its own UTF-8. A bundler cannot drop a class's unused methods.
const UNUSED_METHODS =
  /^ {4}(async )?\*?(decode(Multi|Async|MultiAsync|ArrayStream|Stream)|appendBuffer|readArraySize|encodeExtension|\w*Big(Int|Uint)\w*)\(.*\{\n[\s\S]*?^ {4}\}\n/gm;
const leanMsgpack = {
  name: "lean-msgpack",
  setup({ onLoad }) {
    onLoad({ filter: /msgpack.*(ExtensionCodec|CachedKeyDecoder)\.mjs$/ }, () => ({
      contents: `export const ExtensionCodec = { defaultCodec: { tryToEncode() {} } };
        export class CachedKeyDecoder { canBeCached() {} }`,
    }));
    onLoad({ filter: /msgpack.*utf8\.mjs$/ }, () => ({
      contents: `const [out, into] = [new TextEncoder(), new TextDecoder("utf-8", { ignoreBOM: true })];
        export const utf8Count = (text) => out.encode(text).length;
        export const utf8Encode = (text, bytes, at) => bytes.set(out.encode(text), at);
        export const utf8Decode = (bytes, at, size) => into.decode(bytes.subarray(at, at + size));`,
    }));
    onLoad({ filter: /msgpack.*[\\/](De|En)coder\.mjs$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace(UNUSED_METHODS, ""),
    }));
  },
};

// A style's cascade layer is its folder, so the order in which files load decides nothing.
const inLayers = {
  name: "in-layers",
  setup: ({ onLoad }) =>
    onLoad({ filter: /\.css$/ }, ({ path }) => ({
      contents: `@layer ${relative("src", path).split(sep)[0]} {${readFileSync(path, "utf8")}}`,
      loader: "css",
    })),
};

rmSync(target, { recursive: true, force: true });
const { metafile } = await build({
  ...options,
  entryPoints: { start: "src/main.tsx", screens: "src/app/screens.ts" },
  loader: { ".css": "empty" },
  entryNames: "[name]-[hash]",
  chunkNames: "main-[hash]",
  splitting: true,
  metafile: true,
  plugins: [firstInOneFile, leanMsgpack, inlineEnglish(messages)],
});
cpSync("public", target, { recursive: true });

const outputOf = (source) =>
  Object.entries(metafile.outputs).find(([, output]) => output.entryPoint === source);
const [stub, entry] = outputOf("src/main.tsx");
const [{ path: script }] = entry.imports;
const [lazyScript] = outputOf("src/app/screens.ts");
rmSync(stub);
const styles = await buildStyles("start", script);
const lazyStyles = await buildStyles("styles", lazyScript);
const catalogs = await buildCatalogs(metafile.outputs[script].inputs);
const url = (path) => `/assets/${basename(path)}`;
const tags = [
  `<link rel="stylesheet" href="${url(styles)}">`,
  `<meta name="lazy-styles" content="${url(lazyStyles)}">`,
  `<meta name="lazy-script" content="${url(lazyScript)}">`,
  `<meta name="lazy-catalog" content="${url(catalogs)}">`,
  `<script type="module" src="${url(script)}"></script>`,
];
const page = readFileSync("index.html", "utf8").replace("<!-- bundle -->", tags.join(""));
writeFileSync(join(target, "index.html"), page.replace(/\n\s*/g, " "));
await buildWorker();

for (const folder of [target, join(target, "assets"), join(target, "pictures")]) {
  for (const name of readdirSync(folder).filter((each) =>
    /\.(js|css|svg|webmanifest)$/.test(each),
  )) {
    const path = join(folder, name);
    writeFileSync(`${path}.gz`, gzipSync(readFileSync(path), { level: 9 }));
    writeFileSync(`${path}.br`, brotliCompressSync(readFileSync(path)));
  }
}

/** The styles that a script's own files import. esbuild would put all of them in both downloads. */
async function buildStyles(name, script) {
  const imports = Object.keys(metafile.outputs[script].inputs)
    .flatMap((file) => metafile.inputs[file].imports)
    .filter(({ path }) => path.endsWith(".css"))
    .map(({ path }) => `@import "./${path}";`);
  const contents = `@layer base, ui, game, features, app;${imports.join("")}`;
  const built = await build({
    ...options,
    stdin: { contents, resolveDir: ".", loader: "css" },
    entryNames: `${name}-[hash]`,
    metafile: true,
    plugins: [inLayers],
  });
  return Object.keys(built.metafile.outputs)[0];
}

/** The service worker, with the list of what it keeps. Workbox's own builder needs Node 20. */
async function buildWorker() {
  const within = (folder) =>
    readdirSync(join(target, folder))
      .filter((name) => /\.(js|css|svg)$/.test(name))
      .map((name) => `/${folder}/${name}`);
  const catalogsOf = (language) =>
    ["first", "rest"].map((part) => url(catalogs).replace("*", `${language}-${part}`));
  const translated = [...TRANSLATED, PSEUDO].map((language) => [language, catalogsOf(language)]);
  const isCatalog = (file) => translated.some(([, files]) => files.includes(file));
  const written = readFileSync(join(target, "index.html"));
  const release = {
    // As the server works it out, in transport/assets.py.
    build: createHash("sha256").update(written).digest("hex").slice(0, 12),
    files: [
      ...within("assets").filter((file) => !isCatalog(file)),
      ...within("pictures"),
      "/icon.svg",
    ],
    catalogs: Object.fromEntries(translated),
  };
  // It reads the table of routes, and needs none of the words beside it.
  const noWords = {
    name: "no-words",
    setup: ({ onResolve }) =>
      onResolve({ filter: /i18n$/ }, () => ({ external: true, sideEffects: false })),
  };
  await build({
    ...options,
    entryPoints: ["src/worker.ts"],
    outdir: target,
    format: "iife",
    define: { RELEASE: JSON.stringify(release) },
    plugins: [noWords],
  });
}

/** Two for each language, to go with the two downloads. Returns the pattern of their names. */
async function buildCatalogs(firstFiles) {
  const partOf = ({ files }) => ([...files].some((file) => firstFiles[file]) ? "first" : "rest");
  const modules = [...TRANSLATED, PSEUDO].flatMap((language) => {
    const texts = { first: {}, rest: {} };
    const translations = translationsOf(language, messages);
    for (const [message, found] of messages)
      if (translations.has(message)) texts[partOf(found)][found.key] = translations.get(message);
    return Object.keys(texts).map((part) => [
      `${language}-${part}`,
      compile(language, texts[part]),
    ]);
  });
  const hash = createHash("sha256").update(modules.join()).digest("hex").slice(0, 8);
  for (const [name, contents] of modules)
    await build({
      ...options,
      stdin: { contents, resolveDir: "." },
      entryNames: `${name}-${hash}`,
    });
  return `*-${hash}.js`;
}
