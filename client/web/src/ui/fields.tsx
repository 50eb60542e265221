// Labelled form controls, one to a row.

import { useId, useState } from "preact/hooks";
import { t } from "../platform/i18n/i18n";
import "./fields.css";

export interface Option<T> {
  value: T;
  label: string;
  disabled?: boolean;
  /** Of a label that is in a language of its own. */
  lang?: string;
}

interface ChoiceProps<T> {
  label: string;
  value: T;
  options: readonly Option<T>[];
  /** More options, set apart after the usual ones. */
  rare?: readonly Option<T>[];
  /** Without it, the choice is only shown. */
  onChange?(value: T): void;
  note?: string;
}

export function Choice<T>({ label, value, options, rare = [], onChange, note }: ChoiceProps<T>) {
  const id = useId();
  const draw = (option: Option<T>) => (
    <option
      key={option.label}
      value={String(option.value)}
      disabled={option.disabled}
      lang={option.lang}
    >
      {option.label}
    </option>
  );
  return (
    <div class="field hstack">
      <label for={id}>{label}</label>
      <select
        id={id}
        value={String(value)}
        disabled={!onChange}
        aria-describedby={note && `${id}-note`}
        onChange={({ currentTarget }) =>
          onChange?.([...options, ...rare][currentTarget.selectedIndex]?.value as T)
        }
      >
        {options.map(draw)}
        {rare.length > 0 && <optgroup label={t("Less usual")}>{rare.map(draw)}</optgroup>}
      </select>
      {note && (
        <small id={`${id}-note`} class="note">
          {note}
        </small>
      )}
    </div>
  );
}

interface ToggleProps {
  label: string;
  checked: boolean;
  /** Without it, the switch is only shown. */
  onChange?(checked: boolean): void;
  note?: string;
}

export function Toggle({ label, checked, onChange, note }: ToggleProps) {
  const id = useId();
  return (
    <div>
      <label class="field hstack">
        {label}
        <input
          type="checkbox"
          checked={checked}
          disabled={!onChange}
          aria-describedby={note && id}
          onChange={(event) => onChange?.(event.currentTarget.checked)}
        />
      </label>
      {note && (
        <small id={id} class="note">
          {note}
        </small>
      )}
    </div>
  );
}

/** Names and codes are no words: keep phones from correcting them. */
export const NAME_INPUT = {
  dir: "auto",
  autocomplete: "off",
  // In small letters Preact would set the boolean property, for which "off" is true.
  autoCorrect: "off",
  spellcheck: false,
} as const;

export const CODE_INPUT = {
  ...NAME_INPUT,
  autocapitalize: "characters",
  enterkeyhint: "go",
} as const;

// Safari sends the Enter that confirms a composed word after the composition has ended.
addEventListener(
  "keydown",
  (event) => {
    if (event.key !== "Enter" || event.keyCode !== 229 || event.isComposing) return;
    event.preventDefault();
    event.stopPropagation();
  },
  true,
);

export function DealCodeForm({
  action,
  initial = "",
  onSubmit,
}: {
  action: string;
  initial?: string;
  onSubmit(code: string): void;
}) {
  const [typed, setTyped] = useState(initial);
  const submit = (event: Event) => {
    event.preventDefault();
    if (typed.trim()) onSubmit(typed.trim());
  };
  return (
    <form class="inline" onSubmit={submit}>
      <input
        {...CODE_INPUT}
        aria-label={t("Deal code")}
        placeholder={t("Deal code")}
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
      <button type="submit">{action}</button>
    </form>
  );
}

interface PagerProps {
  offset: number;
  total: number;
  onChange(offset: number): void;
}

const PAGE = 20;

export const Pager = ({ offset, total, onChange }: PagerProps) =>
  total > PAGE && (
    <div class="pager">
      <button type="button" disabled={offset === 0} onClick={() => onChange(offset - PAGE)}>
        {t("Previous")}
      </button>
      <span>
        {t("{first}–{last} of {total}", {
          first: offset + 1,
          last: Math.min(offset + PAGE, total),
          total,
        })}
      </span>
      <button
        type="button"
        disabled={offset + PAGE >= total}
        onClick={() => onChange(offset + PAGE)}
      >
        {t("Next")}
      </button>
    </div>
  );
