// Views: the dialogs and screens within a page. Each has a history entry, so Back closes it.

import { useLayoutEffect } from "preact/hooks";
import { entry, remember, remembered, write } from "./router";

export function openView(name: string) {
  const here = remembered();
  if (here.views.includes(name)) return;
  const views = [...here.views, name];
  const needsEntry = views.length > here.level;
  write({ ...here, views, level: here.level + +needsEntry }, undefined, needsEntry);
}

export function closeView(name: string) {
  const { views } = remembered();
  if (views.includes(name)) remember({ views: views.filter((view) => view !== name) });
}

/** Like a boolean `useState`, kept by the history entry. The name must be unique on its page. */
export function useView(name: string): [isOpen: boolean, setOpen: (open: boolean) => void] {
  const { page, views } = entry.value;
  // The next page may have a view of the same name.
  useLayoutEffect(() => () => void (remembered().page === page && closeView(name)), [name, page]);
  return [views.includes(name), (open) => (open ? openView : closeView)(name)];
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll<HTMLDialogElement>("dialog[open]")) dialog.close();
}
