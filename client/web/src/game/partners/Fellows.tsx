// The faces of those whom a result celebrates, side by side.

import { Avatar } from "../../ui/Avatar";
import type { Person } from "../review/Name";
import "./Fellows.css";

export const Fellows = ({ people }: { people: readonly Pick<Person, "avatar">[] }) => (
  <div class="table-fellows">
    {people.map(({ avatar }, index) => (
      <Avatar key={index} of={avatar} />
    ))}
  </div>
);
