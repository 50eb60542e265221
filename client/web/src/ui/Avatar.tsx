// Someone's animal on their color. It is decoration: a name always stands beside or behind it.

import type { Avatar as Look } from "../protocol.gen";
import "./Avatar.css";

/** A picture of the site's own, since a device's fonts may lack the emoji. */
export const pictureOf = (name: string) => `/pictures/${name}.svg`;

export const Picture = ({ name }: { name: string }) => (
  <img class="picture" src={pictureOf(name)} alt="" draggable={false} />
);

/** Spread on an element, this gives it and its children `--tint` and `--shade` in that color. */
export const colorOf = (look: Look | undefined) => ({ "data-color": look?.color ?? "sand" });

/** `name` is for where no name stands beside it. Its size follows the font's. */
export function Avatar({ of, name }: { of: Look | undefined; name?: string }) {
  const label = name ? ({ role: "img", "aria-label": name, title: name } as const) : undefined;
  return (
    <span class="avatar" {...colorOf(of)} {...(label ?? { "aria-hidden": true })}>
      {of && <Picture name={of.animal} />}
    </span>
  );
}
