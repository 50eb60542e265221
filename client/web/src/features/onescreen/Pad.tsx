// One person's button. It says all that they need, since the status line may be upside down to them.

import { usePress } from "../../game/table/input";
import { keysInUse, printedOn } from "../../game/table/keys";
import { useNow } from "../../net/hooks";
import { setsOf } from "../../platform/i18n/format";
import { t } from "../../platform/i18n/i18n";
import { Avatar, colorOf } from "../../ui/Avatar";
import { classes } from "../../ui/classes";
import { type Game, opensAt } from "./game";
import type { Person } from "./people";
import "./Pad.css";

/** No card has these. Shift would be handier, but mashing it opens a dialog on Windows. */
export const KEYS = ["Digit7", "Backspace", "KeyK", "KeyP"];

interface Props {
  who: number;
  person: Person;
  game: Game;
  isPaused: boolean;
  onPress(): void;
}

export function Pad({ who, person: { name, avatar }, game, isPaused, onPress }: Props) {
  const press = usePress();
  const turn = game.turn?.who === who ? game.turn : null;
  const until = turn?.until ?? opensAt(game, who);
  const now = useNow(turn ? 100 : 1000, until < Infinity ? until : 0);
  const left = until - Math.max(now, turn?.from ?? 0);
  const waits = !turn && left > 0;
  const isInLine = game.line.includes(who);
  const sets = game.finds.filter((find) => find.who === who).length;
  const code = KEYS[who] as string;
  const key = code === "Backspace" ? "⌫" : printedOn(code);
  const state = turn
    ? t("Your turn")
    : isInLine
      ? t("In line")
      : waits
        ? t("Wait")
        : game.together
          ? ""
          : setsOf(sets);
  return (
    <button
      type="button"
      class={classes(`pad seat-${who}`, {
        mine: turn && !isPaused,
        waits: waits || isPaused,
        behind: game.turn && !turn && !isInLine,
        keyed: keysInUse.value,
      })}
      aria-pressed={!!turn || isInLine}
      aria-disabled={waits || isPaused || undefined}
      aria-keyshortcuts={code === "Backspace" ? code : key}
      style={{ "--left": turn ? left / (turn.until - turn.from) : 0 }}
      {...colorOf(avatar)}
      {...press(onPress)}
    >
      <span class="pad-face">
        <Avatar of={avatar} />
        <span class="pad-words">
          <bdi class="clipped">{name}</bdi>
          <small class="clipped">{state}</small>
        </span>
        <b class="pad-count" aria-hidden="true">
          {left > 0 && left < Infinity && Math.ceil(left / 1000)}
        </b>
        <span class="pad-key" aria-hidden="true" data-key={key} />
      </span>
    </button>
  );
}
