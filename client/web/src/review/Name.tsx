// A racer's name inside a sentence. `bdi` keeps its direction in, and page translators out.

import { Fragment } from "preact";
import type { BySeat } from "../net/roomStore";
import type { SeatView, Terms } from "../protocol.gen";

/** As much of a seat as it takes to show someone. A report has no more. */
export type Person = Pick<SeatView, "name" | "avatar"> &
  Partial<Pick<SeatView, "kind" | "program">> & { terms?: Pick<Terms, "team"> };

export interface Cast {
  seats: BySeat<Person>;
  /** The seat to call "You". */
  you?: number | null;
}

export const nameIn = (seats: Cast["seats"], seat: number | null | undefined) =>
  seats.get(seat ?? 0)?.name ?? "Someone";

interface Props extends Cast {
  /** Say so if it is a bot or a ghost. */
  labelled?: boolean;
}

export function Name({ seat, seats, you, labelled }: Props & { seat: number | null | undefined }) {
  if (seat === you && seat) return <span>You</span>;
  const label = labelled && labelOf(seats.get(seat ?? 0));
  return (
    <>
      <bdi>{nameIn(seats, seat)}</bdi>
      {label && <small class="tag">{label}</small>}
    </>
  );
}

/** Empty for a person. */
export const labelOf = ({ program, kind = "human" }: Partial<Person> = {}) =>
  program ? "bot" : kind === "human" ? "" : kind;

const LISTED = 3;

/** Like "Ada and Bo", or "Ada, Bo, Cy and 4 more". */
export function Names({ of, ...cast }: Props & { of: readonly { seat: number }[] }) {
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
