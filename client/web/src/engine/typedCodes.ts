// Reading a deal code as people type and paste it. The first table does without this file.

import { CODE_REFUSALS, CYRILLIC, LOOK_ALIKES } from "../formats.gen";
import { ALPHABET, DEAL_CODE_LENGTH as LENGTH } from "../protocol.gen";
import { completed, modeNamedBy } from "./codes";

/** What the server's own refusal would hold. */
export interface BadCode {
  code: "bad_code";
  key: keyof typeof CODE_REFUSALS;
  values: Record<string, string | number>;
  reason: string;
}

// Scripts that put no space round a code are left out, and so end a word.
const WORD = /[0-9A-ZÀ-ÖØ-ɏЀ-ӿ]+(?:-[0-9A-ZÀ-ÖØ-ɏЀ-ӿ]+)*/g;
// Safari has no lookbehind before 16.4.
const TIME_LIMIT = new RegExp(
  `([${ALPHABET}${Object.keys(LOOK_ALIKES).join("")}]{4})(?:[^\\p{L}\\p{N}]|[ーـ])(\\d\\d?)MIN(?![A-Z])`,
  "gu",
);

/** The deal in its standard spelling, and the seconds of a time limit after it, or 0. */
export function readDeal(typed: string): { deal: string; seconds: number } | BadCode {
  const links = typed.split(/\s/).map((word) => plain(word).match(/\/D\/([^/?#&]+)/)?.[1]);
  const text = links.find(Boolean) ?? plain(typed);
  const [found = "", second] = likeliest(text.replace(TIME_LIMIT, "$1 "));
  if (second) return refused("several_codes", { first: found, second });

  const code = swapped(found, LOOK_ALIKES);
  const { length } = [...code];
  if (length !== LENGTH) return refused("deal_code_length", { length: LENGTH, typed: length });
  const character = strangerIn(code);
  if (character) return refused("deal_code_character", { character });
  if (!modeNamedBy(code)) return refused("deal_code_start", { character: code.charAt(0) });
  if (!checksOut(code)) return refused("deal_code_typo", {});
  const [limit] = text.matchAll(TIME_LIMIT);
  return { deal: completed(code.slice(0, -1)), seconds: Number(limit?.[2] ?? 0) * 60 };
}

function refused(key: BadCode["key"], values: BadCode["values"]): BadCode {
  const reason = CODE_REFUSALS[key].replace(/{(\w+)}/g, (_, name) => String(values[name]));
  return { code: "bad_code", key, values, reason };
}

const swapped = (text: string, table: Record<string, string>) =>
  text.replace(/./g, (character) => table[character] ?? character);

const strangerIn = (code: string) => [...code].find((character) => !ALPHABET.includes(character));

const isSpellable = (code: string) => !strangerIn(swapped(code, LOOK_ALIKES));

const checksOut = (code: string) => completed(code.slice(0, -1)).at(-1) === code.at(-1);

/** In capitals and ASCII digits, without what keyboards, mail and chat apps add. */
function plain(typed: string): string {
  const text = typed.replace(/(%[\da-f]{2})+/gi, unquoted).normalize("NFKC");
  return swapped(text.toUpperCase(), CYRILLIC)
    .replace(/\p{Cf}/gu, "")
    .replace(/\p{Nd}/gu, asciiDigit);
}

/** Unlike `decodeURIComponent`, it reads on past bytes that are no UTF-8. */
function unquoted(escapes: string): string {
  const bytes = escapes.split("%").slice(1);
  return new TextDecoder().decode(Uint8Array.from(bytes, (hex) => parseInt(hex, 16)));
}

/** Unicode keeps each script's digits together, from 0 to 9. */
function asciiDigit(digit: string): string {
  const point = digit.codePointAt(0) ?? 0;
  let before = 0;
  while (/\p{Nd}/u.test(String.fromCodePoint(point - before - 1))) before++;
  return String(before % 10);
}

/** The likeliest code, or several that are as likely, or else all of the text's letters. */
function likeliest(text: string): string[] {
  // Japanese and Arabic keyboards give a modifier letter for a dash.
  const whole = text.replace(/[^\p{L}\p{N}]|\p{Lm}/gu, "");
  // One character too many must not make a part of it a code.
  if (!strangerIn(whole) || (whole.length === LENGTH && isSpellable(whole))) return [whole];

  const ranks = new Map(candidates(text.match(WORD) ?? []));
  const best = Math.max(...ranks.values());
  const codes = [...ranks.keys()].filter((code) => ranks.get(code) === best);
  return best > 0 ? codes : [codes[0] ?? whole];
}

/** Each word or run of words that may be a code, and how likely that is. Below 0, it is none. */
function* candidates(words: string[]): Generator<[string, number]> {
  for (const [start, word] of words.entries()) {
    const letters = word.replaceAll("-", "");
    // If it is mistyped, the refusal can say how.
    if (/\P{L}/u.test(word) && Math.abs(letters.length - LENGTH) <= 1)
      yield [letters, letters.length - 2 * LENGTH];
    let code = "";
    for (const [spaces, next] of words.slice(start, start + LENGTH).entries()) {
      code += next.replaceAll("-", "");
      if (code.length !== LENGTH || !isSpellable(code)) continue;
      const meant = swapped(code, LOOK_ALIKES);
      const merits = [+checksOut(meant), +(code === meant), LENGTH - spaces, +/\D/.test(code)];
      yield [code, merits.reduce((rank, merit) => rank * (LENGTH + 1) + merit)];
    }
  }
}
