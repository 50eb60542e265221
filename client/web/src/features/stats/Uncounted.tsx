// The finished rounds that only this browser has: those on their way, and those that were refused.

import { heldRounds, letGo } from "../../game/alone/held";
import { lineOf } from "../../game/alone/stats";
import { reasonOf } from "../../platform/i18n/errors";
import { dotted } from "../../platform/i18n/format";
import { t } from "../../platform/i18n/i18n";
import { dateAndTime } from "../../platform/i18n/words";
import { resultOf, titleOf } from "./History";

export function Uncounted() {
  const rounds = heldRounds.value.filter(({ over, counted }) => over && !counted).reverse();
  if (!rounds.length) return null;
  const title = rounds.some(({ refusal }) => refusal) ? t("Not counted") : t("Not counted yet");
  return (
    <section class="panel people" aria-label={title}>
      <h2 class="muted">{title}</h2>
      <ul>
        {rounds.map((round) => (
          <li key={round.id}>
            <span class="grows">
              <b>{titleOf(lineOf(round))}</b>
              <small class="muted">
                {dotted(dateAndTime(round.started_at), resultOf(lineOf(round)))}
              </small>
              <small class={round.refusal ? "bad" : "muted"}>
                {round.refusal ? reasonOf(round.refusal) : t("Kept here until the server has it.")}
              </small>
            </span>
            {round.refusal && (
              <button type="button" onClick={() => letGo(round.id)}>
                {t("Delete")}
              </button>
            )}
          </li>
        ))}
      </ul>
    </section>
  );
}
