// Teams' names and colors.

import { t } from "../../platform/i18n/i18n";
import type { Avatar } from "../../protocol.gen";

interface Team {
  name: string;
  color: Avatar["color"];
}

const teams = (): Team[] => [
  { name: t("team|Red"), color: "red" },
  { name: t("team|Blue"), color: "blue" },
  { name: t("team|Green"), color: "green" },
  { name: t("team|Gold"), color: "amber" },
];

/** Teams are numbered from 1. */
export const teamOf = (number: number) => teams()[number - 1] as Team;
