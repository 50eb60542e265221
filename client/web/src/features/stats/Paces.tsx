// Which kinds of set take me longest.

import { CardRow } from "../../game/cards/Face";
import { setsOf } from "../../platform/i18n/format";
import { rich, t } from "../../platform/i18n/i18n";
import { seconds } from "../../platform/i18n/words";
import { pathTo } from "../../platform/routing/routes";
import type { Pace } from "../../protocol.gen";

// A set with one, two, three and four features different.
const EXAMPLES = [
  [0, 1, 2],
  [9, 13, 17],
  [0, 13, 26],
  [0, 40, 80],
];

export function Paces({ paces }: { paces: readonly Pace[] }) {
  const slowest = Math.max(...paces.map(({ mean }) => mean));
  return (
    <section class="panel paces table-look">
      <h2 class="muted">{t("Which sets take you longest")}</h2>
      {paces.map(({ differences, sets, mean }) => (
        <div key={differences}>
          <span aria-hidden="true">
            <CardRow cards={EXAMPLES[differences - 1] ?? []} />
          </span>
          <div>
            <p id={`pace-${differences}`}>
              {rich("{features, plural, one{# feature} other{# features}} different: {time}", {
                features: differences,
                time: <b>{seconds(mean)}</b>,
              })}{" "}
              <small class="muted">({setsOf(sets)})</small>
            </p>
            <span class="bar">
              <i style={{ scale: `${mean / slowest} 1` }} />
            </span>
          </div>
          <a
            class={mean === slowest ? "button" : "button quiet"}
            href={pathTo("practise", String(differences))}
            aria-describedby={`pace-${differences}`}
          >
            {t("Practise")}
          </a>
        </div>
      ))}
    </section>
  );
}
