// The room's settings: the host changes them, and everyone sees them. A choice that cannot go with
// those above it is disabled, and one below it that no longer fits is moved, mostly by the server.

import { FORMAT_WORDS, LENGTHS } from "../../../formats.gen";
import { useRoomStore } from "../../../net/context";
import { t } from "../../../platform/i18n/i18n";
import { finishLineOf, formatName, goalsOf } from "../../../platform/i18n/words";
import { FORMATS, MODES, type RoomView, type Rules } from "../../../protocol.gen";
import { Choice, Toggle } from "../../../ui/fields";
import { useCommand } from "../../../ui/useCommand";
import { useConfigure } from "./configure";
import { MoreSettings } from "./MoreSettings";
import "./Settings.css";

const MODE_NAMES = Object.keys(MODES) as Rules["mode"][];
const FORMAT_NAMES = Object.keys(FORMATS) as Rules["format"][];

export function Settings({ room }: { room: RoomView }) {
  const { amHost, amOwner, me } = useRoomStore();
  const { configure, matchIsFixed, setter } = useConfigure();
  const send = useCommand();
  const { rules } = room;
  const format = FORMATS[rules.format];
  const dropsTeams = (name: Rules["format"]) => room.teams > 0 && FORMATS[name].shared;
  const setFormat = (name: Rules["format"]) =>
    configure({ format: name, teams: dropsTeams(name) ? 0 : undefined });
  return (
    <section class="panel settings" aria-label={t("Settings")}>
      <Choice
        label={t("Mode")}
        value={rules.mode}
        onChange={setter("mode")}
        options={MODE_NAMES.map((value) => ({
          value,
          label: MODES[value].title(),
          disabled: !goalsOf({ ...rules, mode: value }).length,
        }))}
      />
      <Choice
        label={t("Format")}
        value={rules.format}
        note={FORMAT_WORDS[rules.format].summary()}
        onChange={amHost.value ? setFormat : undefined}
        options={FORMAT_NAMES.map((value) => ({
          value,
          label: formatName(value),
          disabled:
            !goalsOf({ ...rules, format: value }).length ||
            ((matchIsFixed || !amOwner.value) && dropsTeams(value)),
        }))}
      />
      <FinishLine rules={rules} />
      <Toggle
        label={t("Even it out")}
        checked={!!rules.evened}
        note={evenNote(rules)}
        onChange={format.evens ? setter("evened") : undefined}
      />
      {me.value && (
        <Toggle
          label={t("I will only watch")}
          checked={!me.value.racing}
          onChange={
            me.value.sits_out
              ? undefined
              : (watching) => send({ type: "take_part", racing: !watching })
          }
        />
      )}
      {room.known_deal && (
        <p class="notice">{t("The next race uses a known deal, entered by the host.")}</p>
      )}
      <MoreSettings room={room} />
    </section>
  );
}

function evenNote({ evened, format, seconds }: Rules): string {
  if (!FORMATS[format].evens) return t("Not on a table that is shared.");
  if (!evened) return t("Slower racers need fewer sets.");
  return seconds
    ? t("The highest share of one's own target wins.")
    : t("The first to reach their own target wins.");
}

function FinishLine({ rules }: { rules: Rules }) {
  const { amHost } = useRoomStore();
  const { configure } = useConfigure();
  const goals = goalsOf(rules).map((goal) => ({ goal, seconds: 0 }));
  const lengths = MODES[rules.mode].clock
    ? LENGTHS.map(({ seconds }) => ({ seconds, goal: 0 }))
    : [];
  // The lengths come before the long run of "First to", or nobody would find them.
  const lines = [
    ...goals.filter(({ goal }) => !goal),
    ...lengths,
    ...goals.filter(({ goal }) => goal),
  ];
  const idOf = ({ goal, seconds }: Pick<Rules, "goal" | "seconds">) =>
    seconds ? `${seconds}s` : String(goal);
  const choose = (id: string) => {
    const { goal, seconds } = lines.find((line) => idOf(line) === id) ?? rules;
    configure({ goal, seconds });
  };
  return (
    <Choice
      label={t("Finish line")}
      value={idOf(rules)}
      onChange={amHost.value ? choose : undefined}
      options={lines.map((line) => ({
        value: idOf(line),
        label: finishLineOf({ ...rules, ...line }),
      }))}
    />
  );
}
