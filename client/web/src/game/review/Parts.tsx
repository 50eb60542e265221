// A finished race is one place with three parts: its review, its replay and its match's report.

import type { ComponentChildren } from "preact";
import { t } from "../../platform/i18n/i18n";
import { navigate, remembered } from "../../platform/routing/router";
import { pathTo } from "../../platform/routing/routes";
import { Opener } from "../../ui/Dialog";
import "./Parts.css";

type Part = "review" | "replay" | "report";

/** The ids of the race and of its match, where there are such. */
interface Ids {
  replay?: string | null;
  match?: string | null;
}

export function openPart(part: Part, { replay, match }: Ids, replace: boolean) {
  const path = part === "report" ? pathTo("report", match ?? "") : pathTo("replay", replay ?? "");
  navigate(path, { replace, state: { review: { part, replay, match } } });
}

interface Props extends Ids {
  shown: Part;
  /** Each part of a page takes the last one's place in the history, so that one Back leaves them. */
  replace?: boolean;
}

export function Parts({ shown, replace = true, ...ids }: Props) {
  const tab = (part: Part, label: string) => (
    <button
      type="button"
      aria-pressed={part === shown}
      onClick={() => part !== shown && openPart(part, ids, replace)}
    >
      {label}
    </button>
  );
  return (
    !!ids.replay && (
      <nav class="parts tabs" aria-label={t("Parts of the review")}>
        {tab("review", t("Review"))}
        {tab("replay", t("Replay"))}
        {ids.match && tab("report", t("Report"))}
      </nav>
    )
  );
}

/** The way in from a result. It lies over the result, so that nobody has to leave their room. */
export const ReviewButton = ({ children, ...ids }: Ids & { children: ComponentChildren }) => (
  <Opener face={t("Review")} title={t("Review")}>
    <Parts shown="review" replace={false} {...ids} />
    {children}
  </Opener>
);

/** The way out of a part that is a page, to wherever it was opened from. */
export const CloseParts = () =>
  !!remembered().depth && (
    <button type="button" class="icon" aria-label={t("Close")} onClick={() => history.back()}>
      <svg viewBox="0 0 24 24" aria-hidden="true">
        <path d="M6 6l12 12M18 6L6 18" />
      </svg>
    </button>
  );
