// A class's rarer changes: its title and code, its teachers, and its end.

import { useState } from "preact/hooks";
import { useSession } from "../../net/context";
import { currentRoom, setCurrentRoom } from "../../net/currentRoom";
import { roomPath } from "../../net/navigation";
import { t } from "../../platform/i18n/i18n";
import { dateOf } from "../../platform/i18n/words";
import { navigate } from "../../platform/routing/router";
import { pathTo } from "../../platform/routing/routes";
import { Confirmed } from "../../ui/Confirmed";
import { Dialog, Opener } from "../../ui/Dialog";
import { Toggle } from "../../ui/fields";
import { usePublicUrl } from "../../ui/share";
import { showError, showToast } from "../../ui/toast";
import { LinkField } from "../devices/SecretLink";
import { TitleForm } from "../group/Keep";
import type { OwnClass } from "./useClassPage";
import { Named, nameOf, pupilsOf } from "./words";

export const ownTimeZone = () => Intl.DateTimeFormat().resolvedOptions().timeZone;

export function Manage({ own }: { own: OwnClass }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" class="quiet" aria-haspopup="dialog" onClick={() => setOpen(true)}>
        {t("Manage")}
      </button>
      {open && (
        <Dialog title={t("Manage")} onClose={() => setOpen(false)}>
          <TitleForm
            action={t("Change the title")}
            initial={own.page.room.title}
            onSubmit={(title) =>
              own.change({ type: "keep_room", code: own.code, title }).then(() => setOpen(false))
            }
          />
          <Rules own={own} />
          <Teachers own={own} />
          <Ends own={own} />
        </Dialog>
      )}
    </>
  );
}

function Rules({ own: { page, code, change } }: { own: OwnClass }) {
  const configure = (settings: { self_add?: boolean; time_zone?: string }) =>
    change({ type: "configure_class", code, ...settings }).catch(showError);
  const zone = ownTimeZone();
  return (
    <div class="panel">
      <Toggle
        label={t("Pupils can add their names")}
        checked={page.self_add}
        onChange={(self_add) => configure({ self_add })}
      />
      <p class="muted small">{t("Homework is due in {zone} time.", { zone: page.time_zone })}</p>
      {zone !== page.time_zone && (
        <div class="choices-list">
          <button type="button" class="quiet" onClick={() => configure({ time_zone: zone })}>
            {t("Use {zone} time", { zone })}
          </button>
        </div>
      )}
    </div>
  );
}

function Teachers({ own: { page, code, change } }: { own: OwnClass }) {
  const key = page.teacher_code ?? "";
  const link = usePublicUrl()(roomPath(key, true));
  return (
    <section class="panel people stack" aria-label={t("Teachers")}>
      <h3>{t("Teachers")}</h3>
      <ul>
        {page.teachers.map((face) => (
          <li key={face.seat}>
            <span class="who hstack">
              <Named face={face} />
            </span>
            {face.seat === page.you ? (
              <span class="muted">{t("you")}</span>
            ) : (
              <Confirmed
                label={t("Remove")}
                title={t("Remove {name}", { name: nameOf({ face }) })}
                warning={t("They lose this class and its results, and the teacher's code changes.")}
                run={() => change({ type: "remove_member", code, seat: face.seat })}
              />
            )}
          </li>
        ))}
      </ul>
      <Opener face={t("Add a teacher")} title={t("Add a teacher")}>
        <p>
          {t(
            "Whoever opens this link, or types the code under “Join or watch”, can see and do all that you can. Keep both from pupils.",
          )}
        </p>
        <LinkField label={t("Teacher's link")} link={link} />
        <code class="address">{key}</code>
      </Opener>
    </section>
  );
}

function Ends({ own: { page, code, change } }: { own: OwnClass }) {
  const { ask } = useSession();
  const quit = async (type: "delete_room" | "leave_kept_room") => {
    await ask({ type, code });
    if (currentRoom.value?.code === code) setCurrentRoom(null);
    navigate(pathTo("groups"), { replace: true });
  };
  const remove = () => quit("delete_room").then(() => showToast(t("The class has been deleted.")));
  return (
    <>
      <p class="muted small">
        {t("The class's code is {code}. With no further visit, it is kept until {date}.", {
          code,
          date: dateOf(page.expires_at),
        })}
      </p>
      <div class="choices-list">
        <Confirmed
          label={t("Change the code")}
          warning={t(
            "Pupils will need the new code for lessons, and the teacher's code changes too. Cards go on working.",
          )}
          run={() => change({ type: "change_code", code })}
        />
        {page.teachers.length > 1 && (
          <Confirmed
            label={t("Leave for good")}
            warning={t("You lose this class and its results. Its other teachers keep it.")}
            run={() => quit("leave_kept_room")}
          />
        )}
        <Confirmed
          label={t("Delete the class")}
          warning={t(
            "This erases {pupils} for good, with all their results, homework and cards. Every teacher loses the class.",
            { pupils: pupilsOf(page.pupils.length) },
          )}
          run={remove}
        />
      </div>
    </>
  );
}
