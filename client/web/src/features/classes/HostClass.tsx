// Making a class.

import { useState } from "preact/hooks";
import { useClient } from "../../net/context";
import { randomId } from "../../net/identity";
import type { ApiError } from "../../platform/i18n/errors";
import { t } from "../../platform/i18n/i18n";
import { navigate } from "../../platform/routing/router";
import { pathTo } from "../../platform/routing/routes";
import { keepStorage } from "../../platform/storage/storage";
import { Form } from "../../ui/Form";
import { OwnName } from "../../ui/OwnName";
import { Screen } from "../../ui/Screen";
import { TitleField } from "../group/Keep";
import { MyRooms } from "../group/MyRooms";
import { ClassList, useClassList } from "./ClassList";
import { ownTimeZone } from "./Manage";

export function HostClass() {
  const { identity, session } = useClient();
  const [title, setTitle] = useState("");
  const list = useClassList();
  async function create() {
    const request = {
      type: "create_class",
      title: title.trim() || t("My class"),
      names: await list.read(),
      name: identity.savedName(),
      avatar: identity.savedAvatar()?.avatar,
      once: randomId(),
    } as const;
    // A browser may know a zone that the server does not.
    const inUtc = (error: ApiError) =>
      error.key === "bad_time_zone" ? session.ask(request) : Promise.reject(error);
    const { room } = await session.ask({ ...request, time_zone: ownTimeZone() }).catch(inUtc);
    keepStorage();
    navigate(pathTo("kept", room.id), { replace: true });
  }
  return (
    <Screen kind="page" title={t("Host a class")}>
      <div class="panel new-class">
        <Form action={t("Create class")} disabled={list.isTooLong} onSubmit={create}>
          <TitleField value={title} placeholder={t("My class")} onInput={setTitle} />
          <OwnName />
          <ClassList list={list} note={t("With no list, pupils add their own names.")} />
        </Form>
      </div>
      {identity.isFleeting && (
        <p class="bad">
          {t("This browser saves nothing, so save a recovery link before you close the page.")}
        </p>
      )}
      <MyRooms refresh={0} />
    </Screen>
  );
}
