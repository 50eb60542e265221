import { dotted } from "./i18n/format";

const BROWSERS = {
  Edge: /Edg/,
  Opera: /OPR/,
  Firefox: /Firefox|FxiOS/,
  Chrome: /Chrom|CriOS/,
  Safari: /./,
};
const SYSTEMS = {
  iPhone: /iPhone/,
  iPad: /iPad/,
  Android: /Android/,
  ChromeOS: /CrOS/,
  Windows: /Windows/,
  Mac: /Mac/,
  Linux: /Linux/,
};

const firstIn = (names: Record<string, RegExp>) =>
  Object.keys(names).find((name) => names[name]?.test(navigator.userAgent));

/** What this device is called in a player's list, such as "Safari · iPhone". */
export const deviceLabel = () => dotted(firstIn(BROWSERS), firstIn(SYSTEMS));
