// The device's one game: its clock, and its record in storage, from which a reload plays it again.

import { batch, signal } from "@preact/signals";
import { randomDeal } from "../../engine/codes";
import { readDeal } from "../../engine/typedCodes";
import { stored } from "../../platform/storage/storage";
import { ACTIONS, type Action, act, asOf, type Game, isOver, newGame } from "./game";
import { isSetup, type Setup } from "./people";

/** Some fifty Full deck games' worth. The game then ends. */
const MOST_ACTIONS = 5000;

interface Saved {
  setup: Setup;
  deal: string;
  actions: readonly Action[];
  /** How long it has been played. */
  time: number;
}

const isAction = (found: Action) =>
  Array.isArray(found) &&
  ACTIONS.includes(found[0]) &&
  [found[1], found[2]].every(Number.isSafeInteger);

function read(found: unknown): Saved | null {
  const { setup, deal, actions, time } = (found ?? {}) as Saved;
  const code = readDeal(String(deal));
  const isWhole = isSetup(setup) && Array.isArray(actions) && actions.every(isAction) && time >= 0;
  return isWhole && "deal" in code ? { setup, deal: code.deal, actions, time: +time } : null;
}

const storage = stored("localStorage", "one-screen-game", read);

function replayed({ setup: { seats, together }, deal, actions }: Saved): Game {
  const leads = seats.map(({ headStart }) => headStart * 1000);
  return actions.reduce((game, each) => act(game, each) ?? game, newGame(deal, together, leads));
}

export class Sitting {
  readonly current = signal<{ saved: Saved; game: Game } | null>(null);
  /** What `performance.now()` was at the game's time 0. Null in a pause. */
  private readonly origin = signal<number | null>(null);

  constructor() {
    this.load();
  }

  get isPaused() {
    return this.origin.value === null;
  }

  now = () => {
    const origin = this.origin.value;
    if (origin === null) return this.current.value?.saved.time ?? 0;
    return Math.floor(performance.now() - origin);
  };

  /** Take up the stored game, paused, unless it is this one. Another tab may have played on. */
  load = () => {
    const saved = storage.get();
    if (JSON.stringify(saved) === JSON.stringify(this.current.peek()?.saved)) return;
    batch(() => {
      this.origin.value = null;
      this.current.value = saved && { saved, game: replayed(saved) };
    });
  };

  begin(setup: Setup) {
    const saved = { setup, deal: randomDeal(setup.mode), actions: [], time: 0 };
    batch(() => {
      this.keep(saved, replayed(saved));
      this.resume();
    });
  }

  resume = () => {
    this.origin.value = performance.now() - (this.current.peek()?.saved.time ?? 0);
  };

  pause = () =>
    batch(() => {
      const current = this.current.peek();
      if (current && !this.isPaused)
        this.keep({ ...current.saved, time: this.now() }, current.game);
      this.origin.value = null;
    });

  /** The game before and after, if the action did anything. Only the end comes in a pause. */
  do(kind: Action[0], which = 0): [before: Game, after: Game] | undefined {
    const current = this.current.peek();
    if (!current || (this.isPaused && kind !== "end")) return;
    const { saved, game } = current;
    const time = this.now();
    const action: Action = [saved.actions.length < MOST_ACTIONS ? kind : "end", which, time];
    const next = act(game, action);
    if (!next) return;
    this.keep({ ...saved, actions: [...saved.actions, action], time }, next);
    return [asOf(game, time), next];
  }

  get isUnfinished() {
    return !!this.current.value && !isOver(this.current.value.game);
  }

  private keep(saved: Saved, game: Game) {
    storage.set(saved);
    this.current.value = { saved, game };
  }
}
