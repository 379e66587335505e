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

export interface Advice {
  options: Option[];
  /** The only way to finish what is being typed, which Tab takes unasked. */
  obvious?: Option;
  faults?: string[];
}

export type Adviser = (before: string, after: string, isEdited: boolean) => Promise<Advice>;

export interface Suggestions {
  advice: Advice | undefined;
  /** The one that the arrows have reached, or -1. */
  active: number;
  /** Advice comes late, and may be for an earlier text or caret. */
  fits: (input: HTMLTextAreaElement) => boolean;
  consult: (input: HTMLTextAreaElement, isEdited: boolean) => void;
  move: (step: number) => void;
  close: () => void;
}

export function useSuggestions(advise: Adviser | undefined): Suggestions {
  const [given, setGiven] = useState<{ advice: Advice; text: string; caret: number }>();
  const [active, setActive] = useState(-1);
  const asked = useRef(0);
  const count = given?.advice.options.length ?? 0;
  const close = () => {
    asked.current += 1;
    setGiven(undefined);
    setActive(-1);
  };
  return {
    advice: given?.advice,
    active,
    fits: (input) => input.value === given?.text && input.selectionStart === given.caret,
    consult: ({ value: text, selectionStart: caret }, isEdited) => {
      const turn = (asked.current += 1);
      setActive(-1);
      advise?.(text.slice(0, caret), text.slice(caret), isEdited).then((advice) => {
        if (turn === asked.current) setGiven({ advice, text, caret });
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

export function OptionList({ id, suggestions: { advice, active }, take }: Props): JSX.Element {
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
      {advice?.options.map((option, at) => (
        <li
          id={`${id}-${at}`}
          class={active < 0 && option === advice.obvious ? "obvious" : undefined}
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
