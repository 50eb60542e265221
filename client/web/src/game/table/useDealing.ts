import { useRef } from "preact/hooks";
import { useNowUntil } from "../../net/hooks";
import type { BoardView } from "../../protocol.gen";
import {
  type Dealing,
  dealingOf,
  moments,
  type Options,
  reschedule,
  type Schedule,
} from "./dealing";

/** A board's slots as they are to be drawn now, with a redraw whenever that changes. */
export function useDealing(board: BoardView, options: Options): Dealing {
  const schedule = useRef<Schedule | null>(null);
  useNowUntil((now) => {
    schedule.current = reschedule(schedule.current, board, options, now);
    return moments(schedule.current);
  });
  return dealingOf(schedule.current as Schedule);
}
