// A mistyped deal code, with a field to try again.

import { playDeal } from "../app/going";
import type { Trouble } from "../net/session";
import { DealCodeForm } from "../ui/fields";
import { Problem } from "../ui/Problem";

export const DealProblem = ({ trouble }: { trouble: Trouble }) => (
  <Problem trouble={trouble}>
    <DealCodeForm action="Play it" onSubmit={playDeal} />
  </Problem>
);
