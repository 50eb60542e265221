import { useLayoutEffect, useState } from "preact/hooks";
import { ranked } from "../../game/review/standings";
import { useRoomStore } from "../../net/context";
import type { RunView } from "../../protocol.gen";

const REST = 200;

/** The runs in order of place. A crowd's many moves are drawn together, a few times a second. */
export function useOrder(): readonly RunView[] {
  const { runs } = useRoomStore();
  const [order, setOrder] = useState(() => ranked(runs.peek().values()));
  useLayoutEffect(() => {
    let drawn: unknown;
    let timer: ReturnType<typeof setTimeout> | undefined;
    function draw() {
      timer = undefined;
      const latest = runs.peek();
      if (latest === drawn) return;
      drawn = latest;
      setOrder(ranked(latest.values()));
      timer = setTimeout(draw, REST);
    }
    const unsubscribe = runs.subscribe(() => timer ?? draw());
    return () => {
      unsubscribe();
      clearTimeout(timer);
    };
  }, []);
  return order;
}
