// A value that is typed. Enter or leaving stores it, and Escape takes it back.
import type { JSX, TargetedKeyboardEvent } from "preact";
import { useContext, useId, useLayoutEffect, useRef, useState } from "preact/hooks";

import { messageOf } from "../api";
import { same, type Slot, stringify } from "../json";
import { attempt } from "../widgets/notices";
import { type Binding, Form, nameOf } from "./binding";

export interface Option {
  label: string;
  detail: string;
  /** The text once it is taken, on either side of the caret. */
  before: string;
  after: string;
}

export interface Advice {
  options: Option[];
  faults?: string[];
}

interface Props {
  binding: Binding;
  show: (value: Slot) => string;
  /** Throws if the text means no value. */
  read: (text: string) => Slot;
  advise?: (before: string, after: string, isEdited: boolean) => Promise<Advice>;
  /** An option is then a part of the text, and not all of it. */
  completes?: boolean;
  class?: string;
}

interface Draft {
  text: string;
  /** The value when the typing began. */
  base: Slot;
  /** What it was read as, once it has been sent. */
  meant?: Slot;
}

export function TextInput(props: Props): JSX.Element {
  const { binding, show, read, advise, completes } = props;
  const { isLive } = useContext(Form);
  const [draft, setDraft] = useState<Draft>();
  const [error, setError] = useState("");
  const [advice, setAdvice] = useState<Advice>();
  const [active, setActive] = useState(-1);
  // A live value stands still under the caret.
  const [held, setHeld] = useState<string>();
  const input = useRef<HTMLTextAreaElement>(null);
  const asked = useRef(0);
  const sent = useRef<Draft>();
  const listId = useId();
  const options = advice?.options ?? [];
  useLayoutEffect(() => {
    document.getElementById(`${listId}-${active}`)?.scrollIntoView({ block: "nearest" });
  }, [listId, active]);

  const close = () => {
    asked.current += 1;
    setAdvice(undefined);
    setActive(-1);
  };
  const consult = (isEdited: boolean) => {
    if (!input.current || !advise) return;
    const { value, selectionStart } = input.current;
    const turn = (asked.current += 1);
    setActive(-1);
    advise(value.slice(0, selectionStart), value.slice(selectionStart), isEdited).then((given) => {
      if (turn === asked.current) setAdvice(given);
    }, close);
  };
  const baseOfNext = () => {
    if (!draft) return binding.value;
    return draft === sent.current ? draft.meant : draft.base;
  };
  const type = (text: string) => {
    setDraft({ text, base: baseOfNext() });
    setError("");
  };
  const store = async (typed: Draft) => {
    sent.current = typed;
    setDraft(typed);
    close();
    try {
      const value = (typed.meant = read(typed.text));
      await binding.update((old) => {
        if (isLive || same(old, typed.base) || same(old, value)) return value;
        typed.base = old;
        const now = old === undefined ? "nothing" : stringify(old);
        throw new Error(`This has changed on disk, to ${now}. Enter stores yours; Esc keeps that.`);
      });
      setDraft((now) => (now === typed ? undefined : now));
      setHeld(undefined);
      setError("");
    } catch (why) {
      sent.current = undefined;
      setError(messageOf(why));
      if (!input.current?.isConnected) throw why;
    }
  };
  const take = ({ before, after }: Option) => {
    if (!completes) {
      attempt(store({ text: before, base: baseOfNext() }));
    } else if (input.current) {
      input.current.value = before + after;
      input.current.setSelectionRange(before.length, before.length);
      type(before + after);
      consult(true);
    }
  };

  const onKeyDown = (event: TargetedKeyboardEvent<HTMLTextAreaElement>) => {
    if (event.isComposing) return;
    const step = event.key === "ArrowDown" ? 1 : event.key === "ArrowUp" ? -1 : 0;
    const offered = options[Math.max(active, 0)];
    const addsText = offered && draft && offered.before + offered.after !== draft.text;
    if (step && advise) {
      if (options.length)
        setActive((Math.max(active, -step) + step + options.length) % options.length);
      else consult(draft !== undefined);
    } else if (event.key === "Tab" && !event.shiftKey && offered && (active >= 0 || addsText)) {
      take(offered);
    } else if (event.key === "Enter" && !event.shiftKey) {
      if (offered && active >= 0) take(offered);
      else if (draft && draft !== sent.current) attempt(store(draft));
    } else if (event.key === "Escape" && (draft || options.length)) {
      if (!options.length) setDraft(undefined);
      setError("");
      close();
    } else {
      return;
    }
    event.preventDefault();
  };

  const faults = error ? [error] : (draft && advice?.faults) || [];
  return (
    <div class={`text ${props.class ?? ""}`}>
      <textarea
        ref={input}
        rows={1}
        role={advise ? "combobox" : undefined}
        aria-label={nameOf(binding)}
        aria-invalid={faults.length > 0}
        aria-expanded={advise && options.length > 0}
        aria-controls={advise && listId}
        aria-activedescendant={active < 0 ? undefined : `${listId}-${active}`}
        data-draft={draft && draft !== sent.current ? "" : undefined}
        spellcheck={false}
        placeholder={show(binding.shape.default)}
        value={draft?.text ?? held ?? show(binding.value)}
        onInput={(event) => {
          type(event.currentTarget.value);
          consult(true);
        }}
        onFocus={(event) => {
          if (isLive) setHeld(event.currentTarget.value);
          if (props.class === "number") event.currentTarget.select();
        }}
        onClick={() => consult(draft !== undefined)}
        onBlur={() => {
          setHeld(undefined);
          close();
          // Going to another window is no decision, and nor is leaving a refused value.
          if (draft && draft !== sent.current && !error && document.hasFocus())
            attempt(store(draft));
        }}
        onKeyDown={onKeyDown}
      />
      {faults.map((fault) => (
        <p class="fault" role="alert">
          {fault}
        </p>
      ))}
      {options.length > 0 && (
        <ul
          class="options"
          role="listbox"
          id={listId}
          tabIndex={-1}
          onMouseDown={(event) => event.preventDefault()}
        >
          {options.map((option, at) => (
            <li
              id={`${listId}-${at}`}
              role="option"
              aria-selected={at === active}
              onClick={() => take(option)}
            >
              <span class="id">{option.label}</span> <small>{option.detail}</small>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
