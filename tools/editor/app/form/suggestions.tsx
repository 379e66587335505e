// What an input offers for its text.
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

export interface Option {
  label: string;
  detail: string;
  /** The text once it is taken, on either side of the caret. */
  before: string;
  after: string;
}

export interface Completions {
  options: Option[];
  /** The only way to finish what is being typed, which Tab takes unasked. */
  obvious?: Option;
  faults?: string[];
}

export type CompletionProvider = (
  before: string,
  after: string,
  isEdited: boolean,
) => Promise<Completions>;

export interface Suggestions {
  found: Completions | undefined;
  /** The one that the arrows have reached, or -1. */
  active: number;
  /** Completions come late, and may be for an earlier text or caret. */
  fits: (input: HTMLTextAreaElement) => boolean;
  update: (input: HTMLTextAreaElement, isEdited: boolean) => void;
  move: (step: number) => void;
  close: () => void;
}

export function useSuggestions(provider: CompletionProvider | undefined): Suggestions {
  const [given, setGiven] = useState<{ found: Completions; text: string; caret: number }>();
  const [active, setActive] = useState(-1);
  const asked = useRef(0);
  const count = given?.found.options.length ?? 0;
  const close = () => {
    asked.current += 1;
    setGiven(undefined);
    setActive(-1);
  };
  return {
    found: given?.found,
    active,
    fits: (input) => input.value === given?.text && input.selectionStart === given.caret,
    update: ({ value: text, selectionStart: caret }, isEdited) => {
      const request = (asked.current += 1);
      setActive(-1);
      provider?.(text.slice(0, caret), text.slice(caret), isEdited).then((found) => {
        if (request === asked.current) setGiven({ found, text, caret });
      }, close);
    },
    move: (step) => setActive((Math.max(active, -step) + step + count) % count),
    close,
  };
}

interface Props {
  id: string;
  suggestions: Suggestions;
  take: (option: Option) => void;
}

export function OptionList({ id, suggestions: { found, active }, take }: Props): JSX.Element {
  useLayoutEffect(() => {
    document.getElementById(`${id}-${active}`)?.scrollIntoView({ block: "nearest" });
  }, [id, active]);
  return (
    <ul
      class="options"
      role="listbox"
      id={id}
      tabIndex={-1}
      onMouseDown={(event) => event.preventDefault()}
    >
      {found?.options.map((option, at) => (
        <li
          id={`${id}-${at}`}
          class={active < 0 && option === found.obvious ? "obvious" : undefined}
          role="option"
          aria-selected={at === active}
          onClick={() => take(option)}
        >
          <span class="id">{option.label}</span> <small>{option.detail}</small>
        </li>
      ))}
    </ul>
  );
}
