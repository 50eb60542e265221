import "./Figures.css";

/** A row of large numbers, each with its label. */
export const Figures = ({ figures }: { figures: Record<string, string | number> }) => (
  <dl class="figures">
    {Object.entries(figures).map(([label, figure]) => (
      <div key={label}>
        <dt>{label}</dt>
        <dd>{figure}</dd>
      </div>
    ))}
  </dl>
);
