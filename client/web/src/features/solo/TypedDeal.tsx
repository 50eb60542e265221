// A deal's address that may be misspelled, or a daily puzzle's. Each deal has one true address.

import { useLayoutEffect, useMemo } from "preact/hooks";
import { modeOf } from "../../engine/codes";
import { dayOf } from "../../engine/daily";
import { readDeal } from "../../engine/typedCodes";
import { ADDRESS_REFUSALS, LENGTHS } from "../../formats.gen";
import { today } from "../../game/alone/today";
import { type ApiError, refusalOf } from "../../platform/i18n/errors";
import { navigate } from "../../platform/routing/router";
import { gamePath } from "../../platform/routing/routes";
import { MODES, PUZZLE_SETS } from "../../protocol.gen";
import { Solo } from "./Solo";
import { SoloError } from "./SoloError";
import type { LazyParts } from "./SoloRound";

function gameOf(typed: string): ApiError | { deal: string; seconds: number; day?: string } {
  const read = readDeal(typed);
  if (!("deal" in read)) return read;
  const [mode, day] = [modeOf(read.deal), dayOf(read.deal, today())];
  const allowed: number[] = LENGTHS.map(({ seconds }) => seconds);
  if (!read.seconds) return { ...read, day };
  if (day) return refusalOf(ADDRESS_REFUSALS.daily_has_no_clock);
  if (!MODES[mode].clock)
    return refusalOf(ADDRESS_REFUSALS.mode_has_no_clock, { mode, sets: PUZZLE_SETS });
  return allowed.includes(read.seconds)
    ? read
    : refusalOf(ADDRESS_REFUSALS.bad_seconds, { allowed });
}

export function TypedDeal({ parts, typed }: { parts: LazyParts; typed: string }) {
  const game = useMemo(() => gameOf(typed), [typed, today()]);
  const path = "deal" in game && gamePath({ ...game, rules: game });
  const hasMoved = path && path !== location.pathname;
  useLayoutEffect(() => void (hasMoved && navigate(path, { replace: true })));
  if (!("deal" in game)) return <SoloError error={game} typed={typed} />;
  return hasMoved ? null : <Solo parts={parts} {...game} />;
}
