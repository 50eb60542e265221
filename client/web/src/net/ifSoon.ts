const PATIENCE = 1500;

/** For what can begin without the server's answer, though it is better with it. */
export const ifSoon = <T>(answer: Promise<T>) =>
  Promise.race([answer, new Promise<undefined>((giveUp) => setTimeout(giveUp, PATIENCE))]);
