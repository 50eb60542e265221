// Who needs help, and who is improving.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { useQuery } from "../../net/hooks";
import { t } from "../../platform/i18n/i18n";
import { shownName } from "../../platform/i18n/names";
import { midLine } from "../../platform/i18n/words";
import type { Progress, PupilProgress } from "../../protocol.gen";
import { Avatar } from "../../ui/Avatar";
import { SetDrill } from "./SetDrill";
import { missesOn, trendOf } from "./words";
import "./Progress.css";

export const PupilName = ({ pupil: { face } }: { pupil: PupilProgress }) => (
  <span class="who hstack">
    <Avatar of={face.avatar} />
    <bdi>{shownName(face.name, face.name_key)}</bdi>
  </span>
);

function reasonsOf({ concerns, trend, weakness, misses }: PupilProgress): string[] {
  const weak = misses.find(({ feature }) => feature === weakness);
  const words = {
    stuck: t("Seldom finds a set"),
    guessing: t("Misses at least twice for each set"),
    behind: t("Takes over twice as long as most of the class"),
    slower: trend && t("Getting slower: {trend}", { trend: midLine(trendOf(trend)) }),
    weakness: weak && missesOn(weak),
  };
  return concerns.flatMap((concern) => words[concern] ?? []);
}

/** Two panels, which a class's page can place as it likes. `code` is the class's. */
export function Findings({ progress, code }: { progress: Progress; code: string }) {
  const [refresh, setRefresh] = useState(0);
  const homework = useQuery({ type: "get_class_homework", code }, { refresh }).answer;
  const named = (ids: readonly string[]) =>
    ids.flatMap((id) => progress.pupils.find((pupil) => pupil.id === id) ?? []);
  return (
    <>
      <Panel title={t("Needs help")} none={t("Nobody stands out so far.")}>
        {named(progress.needs_help).map((pupil) => (
          <Finding key={pupil.id} pupil={pupil} lines={reasonsOf(pupil)}>
            <SetDrill
              {...{ code, pupil, homework }}
              mode={progress.kinds[0]?.mode}
              onSet={() => setRefresh((count) => count + 1)}
            />
          </Finding>
        ))}
      </Panel>
      <Panel title={t("Improving")} none={t("It takes a few weeks of play to be sure of a trend.")}>
        {named(progress.improving).map((pupil) => (
          <Finding key={pupil.id} pupil={pupil} lines={pupil.trend ? [trendOf(pupil.trend)] : []} />
        ))}
      </Panel>
    </>
  );
}

const Panel = (props: { title: string; none: string; children: readonly ComponentChildren[] }) => (
  <section class="panel findings" aria-label={props.title}>
    <h2>{props.title}</h2>
    {props.children.length ? <ul>{props.children}</ul> : <p class="muted">{props.none}</p>}
  </section>
);

interface FindingProps {
  pupil: PupilProgress;
  lines: readonly string[];
  children?: ComponentChildren;
}

const Finding = ({ pupil, lines, children }: FindingProps) => (
  <li class="hstack">
    <div class="grows">
      <PupilName pupil={pupil} />
      {lines.map((line) => (
        <small key={line}>{line}</small>
      ))}
    </div>
    {children}
  </li>
);
