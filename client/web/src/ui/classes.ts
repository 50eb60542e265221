/** A class attribute from fixed names and conditional ones. */
export const classes = (fixed: string, conditional: Record<string, unknown>) =>
  [fixed, ...Object.keys(conditional).filter((name) => conditional[name])].join(" ");
