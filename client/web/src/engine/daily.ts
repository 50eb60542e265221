// The daily puzzle's deal. A file of its own, since only it needs SHA-256.

import { sha256 } from "@noble/hashes/sha2";
import { bytesToHex } from "@noble/hashes/utils";
import { FIRST_DAY } from "../protocol.gen";
import { dealCode, modeOf } from "./codes";

const DAY = 86_400_000;

/** `day` is written as `2027-01-31`. */
export const dailyDeal = (day: string) =>
  dealCode("puzzle", BigInt(`0x${bytesToHex(sha256(`attribute-match/daily/${day}`))}`));

/** The day whose puzzle this deal is, if that day has come. */
export function dayOf(deal: string, today: string): string | undefined {
  if (modeOf(deal) !== "puzzle") return;
  for (let time = Date.parse(today); time >= Date.parse(FIRST_DAY); time -= DAY) {
    const day = new Date(time).toISOString().slice(0, 10);
    if (dailyDeal(day) === deal) return day;
  }
}
