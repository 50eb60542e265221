// The group behind an address. That has its id, which outlasts a change of code and gives no way in.

import type { VNode } from "preact";
import { useQuery } from "../../net/hooks";
import { t } from "../../platform/i18n/i18n";
import type { MyRoom } from "../../protocol.gen";
import { ErrorScreen, NotFound } from "../../ui/ErrorScreen";
import { Loading } from "../../ui/Screen";

interface Props {
  id: string;
  title: string;
  refresh?: unknown;
  children(room: MyRoom): VNode;
}

export function WithGroup({ id, title, refresh, children }: Props) {
  const { answer, error } = useQuery({ type: "get_my_rooms" }, { refresh });
  if (error) return <ErrorScreen error={error} />;
  if (!answer) return <Loading title={title} />;
  const room = answer.rooms.find((each) => each.id === id.toUpperCase());
  if (room) return children(room);
  const reason = t("Only the members of a room can see its page. Ask one of them for an invite.");
  return <NotFound reason={reason} />;
}
