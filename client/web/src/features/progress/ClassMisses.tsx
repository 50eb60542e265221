// Each pupil's misses by feature.

import { featureNames } from "../../game/cards/card";
import { t } from "../../platform/i18n/i18n";
import { FEATURE_IDS, type PupilProgress } from "../../protocol.gen";
import { Scrolling } from "../../ui/Scrolling";
import { PupilName } from "./Findings";

export const ClassMisses = ({ pupils }: { pupils: readonly PupilProgress[] }) => (
  <section class="panel stack pupil-table" aria-label={t("Misses by feature")}>
    <h2>{t("Misses by feature")}</h2>
    <p class="muted">
      {t("One miss can fail on several features. A box marks clearly more than chance would give.")}
    </p>
    <Scrolling label={t("Misses")}>
      <table>
        <thead>
          <tr>
            {[t("Name"), t("Misses"), ...featureNames()].map((name) => (
              <th key={name} scope="col">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {pupils.map((pupil) => (
            <tr key={pupil.id}>
              <th scope="row">
                <PupilName pupil={pupil} />
              </th>
              <Counts pupil={pupil} />
            </tr>
          ))}
        </tbody>
      </table>
    </Scrolling>
  </section>
);

function Counts({ pupil: { misses, weakness } }: { pupil: PupilProgress }) {
  const all = misses[0]?.of ?? 0;
  return (
    <>
      <td>{all}</td>
      {FEATURE_IDS.map((feature) => {
        const found = misses.find((each) => each.feature === feature);
        // Misses in Starter could not have been on fill.
        const count =
          found && (found.of < all ? t("{misses} of {of}", { ...found }) : found.misses);
        return (
          <td key={feature}>{feature === weakness ? <mark>{count}</mark> : (count ?? "–")}</td>
        );
      })}
    </>
  );
}
