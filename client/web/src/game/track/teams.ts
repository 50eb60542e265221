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
  { name: t("team|Purple"), color: "violet" },
  { name: t("team|Pink"), color: "pink" },
  { name: t("team|Teal"), color: "teal" },
  { name: t("team|Yellow"), color: "yellow" },
  { name: t("team|Sky"), color: "sky" },
  { name: t("team|Sand"), color: "sand" },
];

/** Teams are numbered from 1. */
export const teamOf = (number: number) => teams()[number - 1] as Team;
