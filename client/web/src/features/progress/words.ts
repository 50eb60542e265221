// Misses and trends in words.

import { dotted } from "../../platform/i18n/format";
import { t } from "../../platform/i18n/i18n";
import { formatName, seconds } from "../../platform/i18n/words";
import {
  DEFAULT_FORMAT,
  type FeatureMisses,
  MODES,
  type PaceTrend,
  type RoundKind,
} from "../../protocol.gen";

export const missesOn = ({ feature, misses, of }: FeatureMisses) =>
  t(
    "{misses} of {of, plural, one{# miss} other{# misses}} on {feature, select, number{number} shape{shape} color{color} other{fill}}",
    { misses, of, feature },
  );

export const kindName = ({ mode, format, hints }: RoundKind) =>
  dotted(
    MODES[mode].title(),
    format !== DEFAULT_FORMAT && formatName(format),
    !hints && t("no hints"),
  );

export const trendOf = ({ kind, before, after }: PaceTrend) =>
  t("From {before} to {after} a set ({kind})", {
    before: seconds(before),
    after: seconds(after),
    kind: kindName(kind),
  });
