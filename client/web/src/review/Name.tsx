// A racer's name inside a sentence. `bdi` keeps its direction in, and page translators out.

import { Fragment } from "preact";
import { type BySeat, seatName } from "../net/roomStore";
import type { SeatView } from "../protocol.gen";

export interface Cast {
  seats: BySeat<SeatView>;
  /** The seat to call "You". */
  you?: number | null;
}

export const Name = ({ seat, seats, you }: Cast & { seat: number | null | undefined }) =>
  seat === you && seat ? <span>You</span> : <bdi>{seatName(seat, seats)}</bdi>;

const LISTED = 3;

/** Like "Ada and Bo", or "Ada, Bo, Cy and 4 more". */
export function Names({ of, ...cast }: Cast & { of: readonly { seat: number }[] }) {
  const listed = of.slice(0, LISTED);
  const more = of.length - listed.length;
  return (
    <>
      {listed.map(({ seat }, index) => (
        <Fragment key={seat}>
          {index > 0 && (index === of.length - 1 ? " and " : ", ")}
          <Name seat={seat} {...cast} />
        </Fragment>
      ))}
      {more > 0 && ` and ${more} more`}
    </>
  );
}
