// A racer's name inside a sentence. `bdi` keeps its direction in, and page translators out.

import type { BySeat } from "../../net/roomStore";
import { seatName } from "../../net/roomStore";
import { t } from "../../platform/i18n/i18n";
import { listOf } from "../../platform/i18n/words";
import type { SeatView } from "../../protocol.gen";
import { labelOf } from "../track/marks";

/** As much of a seat as it takes to show someone. */
export type Person = Pick<SeatView, "name" | "avatar"> &
  Partial<Pick<SeatView, "kind" | "program">>;

export interface Cast {
  seats: BySeat<Person>;
  /** The seat to call "You". */
  you?: number | null;
}

interface Props extends Cast {
  /** Say so if it is a bot or a ghost. */
  labelled?: boolean;
}

export function Name({ seat, seats, you, labelled }: Props & { seat: number | null | undefined }) {
  if (seat === you && seat) return <span>{t("You")}</span>;
  const label = labelled && labelOf(seats.get(seat ?? 0));
  return (
    <>
      <bdi>{seatName(seat, seats)}</bdi>
      {label && <small class="tag">{label}</small>}
    </>
  );
}

const LISTED = 3;

/** Like "Ada and Bo", or "Ada, Bo, Cy and 4 more". */
export function Names({ of, ...cast }: Props & { of: readonly { seat: number }[] }) {
  const listed = of.slice(0, LISTED);
  const more = of.length - listed.length;
  const names = listed.map(({ seat }) => <Name key={seat} seat={seat} {...cast} />);
  return listOf(more ? [...names, t("{count} more", { count: more })] : names);
}
