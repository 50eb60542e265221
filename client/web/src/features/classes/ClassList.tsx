// The field for a pasted list of pupils, with the first names that the server reads in it.

import { useEffect, useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useSession } from "../../net/context";
import { useQuery } from "../../net/hooks";
import { t } from "../../platform/i18n/i18n";
import { MAX_LIST_LENGTH, MAX_PUPILS } from "../../protocol.gen";
import { NAME_INPUT } from "../../ui/fields";
import { pupilsOf } from "./words";

const TYPING_PAUSE = 250;

export function useClassList() {
  const { ask } = useSession();
  const [text, setText] = useState("");
  const [reverse, setReverse] = useState(false);
  const isTooLong = text.length > MAX_LIST_LENGTH;
  /** The preview may be a key behind. One name too many is enough for the server to refuse. */
  const read = async () =>
    (await ask({ type: "preview_names", text, reverse })).names.slice(0, MAX_PUPILS + 1);
  return { text, setText, reverse, setReverse, isTooLong, read };
}

interface Props {
  list: ReturnType<typeof useClassList>;
  /** Shows while it is empty. */
  note: string;
}

export function ClassList({ list, note }: Props) {
  const { text, setText, reverse, setReverse, isTooLong } = list;
  const id = useId();
  const field = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => field.current?.focus(), []);
  const [settled, settle] = useState("");
  useEffect(() => {
    const timer = setTimeout(() => settle(isTooLong ? "" : text), TYPING_PAUSE);
    return () => clearTimeout(timer);
  }, [text]);
  const { names = [], reversible = false } =
    useQuery({ type: "preview_names", text: settled, reverse }).answer ?? {};
  const summary = () => {
    if (isTooLong) return t("That is too long for a class list. Paste only the names.");
    return names.length ? pupilsOf(names.length) : note;
  };
  return (
    <div class="stack class-list">
      <label for={id}>{t("Class list")}</label>
      <textarea
        {...NAME_INPUT}
        id={id}
        ref={field}
        rows={5}
        placeholder={t("Paste or type the names. Only first names are kept.")}
        aria-describedby={`${id}-read`}
        aria-invalid={isTooLong}
        value={text}
        onInput={({ currentTarget }) => setText(currentTarget.value)}
      />
      <div class="heading">
        <p id={`${id}-read`} class={isTooLong ? "bad" : "muted"} role="status">
          {summary()}
        </p>
        {reversible && (
          <button
            type="button"
            class="quiet"
            aria-pressed={reverse}
            onClick={() => setReverse(!reverse)}
          >
            {t("Swap first and last names")}
          </button>
        )}
      </div>
      {names.length > 0 && (
        <ul aria-label={t("Pupils")}>
          {names.slice(0, MAX_PUPILS).map((name) => (
            <li key={name}>
              <bdi translate={false}>{name}</bdi>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
