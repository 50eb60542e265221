// Runs the unit tests. They are bundled first, since Node 18 cannot load TypeScript.

import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { inlineEnglish } from "../i18n/compile.js";
import { readMessages } from "../i18n/source.js";

const outdir = mkdtempSync(join(tmpdir(), "attribute-match-"));
try {
  await build({
    entryPoints: ["test/*.test.js"],
    outdir,
    outExtension: { ".js": ".cjs" },
    bundle: true,
    platform: "node",
    loader: { ".css": "empty" },
    sourcemap: "inline",
    plugins: [inlineEnglish(readMessages())],
  });
  const files = readdirSync(outdir).map((name) => join(outdir, name));
  const flags = ["--enable-source-maps", "--test"];
  process.exitCode =
    spawnSync(process.execPath, [...flags, ...files], { stdio: "inherit" }).status ?? 1;
} finally {
  rmSync(outdir, { recursive: true });
}
