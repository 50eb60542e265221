import type { RaceView } from "../protocol.gen";
import { publicUrl } from "../ui/share";

/** The link at which a friend gets the same cards. */
export const gameLink = ({ day, deal }: RaceView) =>
  publicUrl(day ? `/daily/${day}` : `/d/${deal}`);
