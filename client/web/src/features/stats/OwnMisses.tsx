// Which features my misses fail on.

import { t } from "../../platform/i18n/i18n";
import { pathTo } from "../../platform/routing/routes";
import type { Stats } from "../../protocol.gen";
import { missesOn } from "../progress/words";

export const OwnMisses = ({ stats: { misses = [], weakness } }: { stats: Stats }) =>
  misses.length > 0 && (
    <section class="panel people paces" aria-label={t("Misses by feature")}>
      <h2 class="muted">{t("Misses by feature")}</h2>
      <ul>
        {misses.map((each) => (
          <li key={each.feature}>
            <div class="grows">
              <p id={`misses-${each.feature}`}>
                {each.feature === weakness ? <b>{missesOn(each)}</b> : missesOn(each)}
              </p>
              <span class="bar">
                <i style={{ scale: `${each.misses / each.of} 1` }} />
              </span>
            </div>
            <a
              class={each.feature === weakness ? "button" : "button quiet"}
              href={pathTo("practise", each.feature)}
              aria-describedby={`misses-${each.feature}`}
            >
              {t("Practise")}
            </a>
          </li>
        ))}
      </ul>
    </section>
  );
