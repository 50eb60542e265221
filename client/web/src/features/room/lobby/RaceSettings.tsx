// How the next race is played, which a stand-in may change too.

import { MODE_NAMES } from "../../../engine/codes";
import { FORMAT_WORDS, LENGTHS } from "../../../formats.gen";
import { t } from "../../../platform/i18n/i18n";
import { finishLineOf, formatName, goalsOf } from "../../../platform/i18n/words";
import { FORMATS, MODES, type RoomView, type Rules } from "../../../protocol.gen";
import { Choice, DealCodeForm, Toggle } from "../../../ui/fields";
import { useConfigure } from "./configure";
import { FormatPictures } from "./FormatPictures";
import { SetAside } from "./SetAside";
import { hasRivalTables, hasTeamTables, type Line, leavesKnockout, lineId } from "./setup";

const FORMAT_NAMES = Object.keys(FORMATS) as Rules["format"][];
/** The most usual first. */
const USUAL_LINES = ["120s", "60s", "0", "5", "10", "3"];
const USUAL_LISTED = 5;

export function RaceSettings({ room }: { room: RoomView }) {
  const { change, configure, enterDeal, mayChangeMatch } = useConfigure(room);
  const { rules } = room;
  const { evens } = FORMATS[rules.format];
  const changesMatch = (format: Rules["format"]) =>
    leavesKnockout({ ...room, format }) ||
    (room.teams ? !hasRivalTables(format) : hasTeamTables(format));
  const formats = FORMAT_NAMES.map((value) => ({
    value,
    label: formatName(value),
    disabled:
      !goalsOf({ ...rules, format: value }).length || (changesMatch(value) && !mayChangeMatch),
  }));
  const setFormat = (format: Rules["format"]) =>
    change("format", leavesKnockout({ ...room, format }) ? { format, rounds: 0 } : { format });
  return (
    <>
      <Choice
        label={t("Mode")}
        value={rules.mode}
        onChange={(mode) => change("mode", { mode })}
        options={MODE_NAMES.map((value) => ({
          value,
          label: MODES[value].title(),
          disabled: !goalsOf({ ...rules, mode: value }).length,
        }))}
      />
      <SetAside room={room} by="mode" />
      <Choice
        label={t("Format")}
        value={rules.format}
        note={FORMAT_WORDS[rules.format].summary()}
        onChange={setFormat}
        options={formats}
      />
      <FormatPictures options={formats} value={rules.format} onChange={setFormat} />
      <SetAside room={room} by="format" />
      <FinishLine rules={rules} onChange={(line) => change("line", { line })} />
      <SetAside room={room} by="line" />
      <Toggle
        label={t("Even it out")}
        checked={!!rules.evened}
        note={evenNote(room)}
        onChange={evens ? (evened) => change("evened", { evened }) : undefined}
      />
      <SetAside room={room} by="evened" />
      <Choice
        label={t("Hints")}
        value={rules.hints}
        onChange={(hints) => configure({ hints })}
        options={[
          { value: false, label: t("Off") },
          { value: true, label: t("On") },
        ]}
      />
      {!rules.seconds && hasRivalTables(rules.format) && (
        <Toggle
          label={t("Let everyone finish")}
          checked={!room.cutoff}
          onChange={(waits) => configure({ cutoff: !waits })}
        />
      )}
      {room.known_deal ? (
        <button type="button" onClick={() => configure({ deal: "" })}>
          {t("Use a fresh deal")}
        </button>
      ) : (
        <DealCodeForm action={t("Use this deal")} onSubmit={enterDeal} />
      )}
      <SetAside room={room} by="deal" />
    </>
  );
}

function evenNote({ rules: { evened, format, seconds }, lacks_paces }: RoomView): string {
  if (!FORMATS[format].evens) return t("Not on a table that is shared.");
  if (!evened)
    return lacks_paces
      ? t("It needs a first race to learn each racer's pace.")
      : t("Slower racers need fewer sets.");
  return seconds
    ? t("The highest share of one's own target wins.")
    : t("The first to reach their own target wins.");
}

function FinishLine({ rules, onChange }: { rules: Rules; onChange(line: Line): void }) {
  const { format, mode } = rules;
  const lengths = MODES[mode].clock ? LENGTHS : [];
  const lines = new Map(
    [
      ...lengths.map(({ seconds }) => ({ format, goal: 0, seconds })),
      ...goalsOf(rules).map((goal) => ({ format, goal, seconds: 0 })),
    ].map((line) => [lineId(line), line]),
  );
  const usual = USUAL_LINES.filter((id) => lines.has(id)).slice(0, USUAL_LISTED);
  const options = [...lines].map(([value, line]) => ({ value, label: finishLineOf(line) }));
  return (
    <Choice
      label={t("Finish line")}
      value={lineId(rules)}
      onChange={(id) => onChange(lines.get(id) ?? rules)}
      options={options.filter(({ value }) => usual.includes(value))}
      rare={options.filter(({ value }) => !usual.includes(value))}
    />
  );
}
