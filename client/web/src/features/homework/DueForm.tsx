// A dialog that ends in a due date. It stays open, with the reason, if the server refuses.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { type ApiError, reasonOf } from "../../platform/i18n/errors";
import { t } from "../../platform/i18n/i18n";
import type { ClassHomework } from "../../protocol.gen";
import { Dialog } from "../../ui/Dialog";
import "./Homework.css";

const DAY = 86_400_000;

const daysAfter = (day: string, days: number) =>
  new Date(Date.parse(day) + days * DAY).toISOString().slice(0, 10);

interface Props {
  title: string;
  of: ClassHomework;
  due?: string;
  onSubmit(due: string): Promise<void>;
  onClose(): void;
  children?: ComponentChildren;
}

export function DueForm({ title, of: { today, time_zone }, onSubmit, onClose, ...more }: Props) {
  const [due, setDue] = useState(more.due ?? daysAfter(today, 7));
  const [error, setError] = useState<ApiError | null>(null);
  const submit = (event: Event) => {
    event.preventDefault();
    onSubmit(due).then(onClose, setError);
  };
  return (
    <Dialog title={title} onClose={onClose}>
      <form class="stack due-form" onSubmit={submit}>
        {more.children}
        <div>
          <label class="field hstack">
            {t("Due date")}
            <input
              type="date"
              required
              min={today}
              max={daysAfter(today, 365)}
              value={due}
              onInput={(event) => setDue(event.currentTarget.value)}
            />
          </label>
          <small class="note">
            {t("Until midnight, {zone} time.", { zone: time_zone.replaceAll("_", " ") })}
          </small>
        </div>
        {error && (
          <p class="bad" role="alert">
            {reasonOf(error)}
          </p>
        )}
        <button type="submit" class="primary">
          {t("Save")}
        </button>
      </form>
    </Dialog>
  );
}
