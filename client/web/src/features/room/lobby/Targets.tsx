// An evened race's targets: why they may not be fair yet, and setting them by hand.

import { LENGTHS } from "../../../formats.gen";
import { useRoomStore } from "../../../net/context";
import { setsOf } from "../../../platform/i18n/format";
import { t } from "../../../platform/i18n/i18n";
import { MODES, type RoomView, type Rules, type SeatView } from "../../../protocol.gen";
import { Opener } from "../../../ui/Dialog";
import { Choice } from "../../../ui/fields";
import { useCommand } from "../../../ui/useCommand";

export const upTo = (last: number) => Array.from({ length: last }, (_, index) => index + 1);

export function Targets({ room }: { room: RoomView }) {
  const { amOwner, seats } = useRoomStore();
  const send = useCommand();
  const racers = [...seats.value.values()].filter(({ racing }) => racing);
  return (
    <div class="targets stack">
      {room.lacks_paces && (
        <p class="notice">{t("It needs a first race to learn each racer's pace.")}</p>
      )}
      {amOwner.value && racers.length > 0 && (
        <Opener face={t("Set targets by hand")} title={t("Set targets by hand")}>
          <div class="panel">
            {racers.map((seat) => (
              <TargetChoice
                key={seat.seat}
                label={seat.name}
                seat={seat}
                rules={room.rules}
                onChange={(target) => send({ type: "set_terms", seat: seat.seat, target })}
              />
            ))}
          </div>
        </Opener>
      )}
    </div>
  );
}

interface ChoiceProps {
  label: string;
  seat: SeatView;
  rules: Rules;
  onChange(target: number): void;
}

export function TargetChoice({ label, seat, rules, onChange }: ChoiceProps) {
  const { target } = seat.terms;
  const byHand = seat.by_hand.includes("target");
  const { longestTarget } =
    LENGTHS.find(({ seconds }) => seconds === rules.seconds) ?? MODES[rules.mode];
  const byPace = target && !byHand ? t("By pace: {sets}", { sets: setsOf(target) }) : t("By pace");
  return (
    <Choice
      label={label}
      value={(byHand && target) || 0}
      note={rules.evened ? undefined : t("Even it out gives each racer a target of their own.")}
      onChange={rules.evened ? onChange : undefined}
      options={[
        { value: 0, label: rules.evened ? byPace : t("As everyone") },
        ...upTo(rules.evened ? longestTarget : 0).map((value) => ({ value, label: setsOf(value) })),
      ]}
    />
  );
}
