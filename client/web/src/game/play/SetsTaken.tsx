// The sets taken so far from my table, the latest first, and among rivals who took each.

import { useRoomStore } from "../../net/context";
import { useQuery } from "../../net/hooks";
import { t } from "../../platform/i18n/i18n";
import { FORMATS, type Rules, type Trio } from "../../protocol.gen";
import { Avatar } from "../../ui/Avatar";
import { CardRow } from "../cards/Face";
import "./SetsTaken.css";

export function SetsTakenInRoom({ rules }: { rules: Rules }) {
  const { myBoard } = useRoomStore();
  const { answer } = useQuery({ type: "get_sets_taken" }, { refresh: myBoard.value?.step });
  return <SetsTaken rules={rules} taken={answer?.sets} />;
}

export function SetsTaken({ rules, taken }: { rules: Rules; taken?: readonly Trio[] }) {
  const { mySeat, nameOf, seats } = useRoomStore();
  const sets = taken ?? [];
  const rows = sets.map(({ seat, cards }, index) => (
    <li key={index} class="hstack">
      <small class="muted">{index + 1}</small>
      <CardRow cards={cards} starter={rules.mode === "starter"} />
      {FORMATS[rules.format].one_table && (
        <span class="who hstack">
          <Avatar of={seats.value.get(seat)?.avatar} />
          <bdi>{seat === mySeat.value ? t("You") : nameOf(seat)}</bdi>
        </span>
      )}
    </li>
  ));
  return (
    <section class="panel sets-taken">
      <h3>{t("Sets taken")}</h3>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: keys must be able to scroll it */}
      <ol class="scrolls stack" aria-label={t("Sets taken")} tabIndex={0}>
        {rows.reverse()}
      </ol>
      {taken && !sets.length && <p class="small">{t("None yet.")}</p>}
    </section>
  );
}
