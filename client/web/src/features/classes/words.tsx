import { t } from "../../platform/i18n/i18n";
import { shownName } from "../../platform/i18n/names";
import type { Face } from "../../protocol.gen";
import { Avatar } from "../../ui/Avatar";
import "./classes.css";

export const pupilsOf = (count: number) =>
  t("{count, plural, one{# pupil} other{# pupils}}", { count });

export const nameOf = ({ face }: { face: Face }) => shownName(face.name, face.name_key);

export const Named = ({ face }: { face: Face }) => (
  <>
    <Avatar of={face.avatar} />
    <bdi translate={false}>{nameOf({ face })}</bdi>
  </>
);
