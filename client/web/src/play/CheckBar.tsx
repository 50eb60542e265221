// One cell for each feature in play, and a dot for each pick.

import { FEATURES, type Likeness } from "../cards/card";
import { classes } from "../ui/classes";

const SIGNS = { same: "=", different: "≠", mixed: "✗" };
const SPOKEN = {
  same: "all the same",
  different: "all different",
  mixed: "two alike, one different",
};

interface CellsProps {
  verdict: Likeness[] | null;
  starter: boolean;
}

export const Cells = ({ verdict, starter }: CellsProps) =>
  FEATURES.slice(0, starter ? 3 : 4).map((feature, index) => {
    const likeness = verdict?.[index];
    return (
      <span key={feature} class={`cell ${likeness ?? ""}`} style={{ "--cell": index }}>
        <b aria-hidden="true">{likeness ? SIGNS[likeness] : "·"}</b>
        {feature}
        {likeness && <span class="unseen">: {SPOKEN[likeness]}.</span>}
      </span>
    );
  });

export const CheckBar = ({ picks, ...cells }: CellsProps & { picks: number }) => (
  <div class="check-bar" role="group" aria-label="Check bar">
    <span class="dots" aria-hidden="true">
      {[1, 2, 3].map((dot) => (
        <i key={dot} class={classes("", { on: dot <= picks })} />
      ))}
    </span>
    <Cells {...cells} />
  </div>
);
