// The most sets that a group has found together against the clock.

import { Names } from "../../game/review/Name";
import { bySeat, localized } from "../../net/roomStore";
import { dotted, setsOf } from "../../platform/i18n/format";
import { t } from "../../platform/i18n/i18n";
import { dateOf, minutesOf, teamworkNames } from "../../platform/i18n/words";
import { MODES, type RoomPage } from "../../protocol.gen";

export const SharedBests = ({ page }: { page: RoomPage | undefined }) =>
  !!page?.bests?.length && (
    <section class="panel people" aria-label={t("Best together")}>
      <h2 class="muted">{t("Best together")}</h2>
      <ul>
        {page.bests.map(({ rules: { mode, seconds = 0, teamwork }, sets, at, faces }) => (
          <li key={at}>
            <span class="grows">
              <b>
                {dotted(
                  MODES[mode].title(),
                  minutesOf(seconds),
                  teamwork && teamworkNames()[teamwork],
                )}
              </b>
              <small>
                <Names of={faces} seats={bySeat(faces.map(localized))} you={page.you} />
              </small>
              <small class="muted">{dateOf(at)}</small>
            </span>
            <b>{setsOf(sets)}</b>
          </li>
        ))}
      </ul>
    </section>
  );
