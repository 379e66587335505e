// A value that is typed. Enter or leaving stores it, and Escape takes it back.
import type { JSX, RefObject, TargetedKeyboardEvent } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";

import { discard, type Edit, editsAt, interrupt, isUnderWay, submit, type } from "../edits/queue";
import { followed, shownInPlace } from "../edits/unstored";
import type { Slot } from "../json";
import { type Binding, nameOf, useDiagnostics } from "./binding";
import { type CompletionProvider, type Option, OptionList, useSuggestions } from "./suggestions";

interface Props {
  binding: Binding;
  show: (value: Slot) => string;
  provider?: CompletionProvider;
  /** An option is then a part of the text, and not all of it. */
  completes?: boolean;
  class?: string;
}

function typedEdit(binding: Binding): Edit | undefined {
  return editsAt(binding, binding.purpose.kind).findLast(({ typed }) => typed);
}

/** While the input is there, its edit is not listed below. The focus goes along both ways. */
function useShownInPlace(id: string | undefined, input: RefObject<HTMLTextAreaElement>): void {
  useLayoutEffect(() => {
    const element = input.current;
    if (id === undefined || !element || element.matches(":disabled")) return;
    shownInPlace.value = [...shownInPlace.value, id];
    if (followed.value === id) element.focus();
    if (document.activeElement === element) followed.value = undefined;
    return () => {
      if (document.activeElement === element) followed.value = id;
      shownInPlace.value = shownInPlace.value.filter((each) => each !== id);
      interrupt(id);
    };
  }, [id, input]);
}

export function TextInput(props: Props): JSX.Element {
  const { binding, show, provider, completes } = props;
  const edit = typedEdit(binding);
  const draft = edit && !isUnderWay(edit) ? edit : undefined;
  // A live value stands still under the caret.
  const [still, setStill] = useState<string>();
  const input = useRef<HTMLTextAreaElement>(null);
  const listId = useId();
  const suggestions = useSuggestions(provider);
  const { found, active, update, close } = suggestions;
  const isOpen = Boolean(found?.options.length);
  const hasError = useDiagnostics(binding, true).some(({ warning }) => !warning);
  useShownInPlace(edit?.id, input);

  const write = (text: string) => {
    const { shape, isRequired, purpose } = binding;
    setStill(undefined);
    return type(binding, { text, syntax: shape.kind, isRequired, purpose });
  };
  const take = ({ before, after }: Option) => {
    if (!completes) {
      submit(write(before));
      close();
    } else if (input.current && suggestions.fits(input.current)) {
      input.current.value = before + after;
      input.current.setSelectionRange(before.length, before.length);
      write(before + after);
      update(input.current, true);
    }
  };

  const onKeyDown = (event: TargetedKeyboardEvent<HTMLTextAreaElement>) => {
    if (event.isComposing) return;
    // An undo shows at once.
    if ((event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "z") setStill(undefined);
    const step = event.key === "ArrowDown" ? 1 : event.key === "ArrowUp" ? -1 : 0;
    const usable = isOpen && suggestions.fits(event.currentTarget) ? found : undefined;
    const chosen = usable?.options[active];
    const forTab = chosen ?? usable?.obvious;
    if (step && provider) {
      if (usable) suggestions.move(step);
      else update(event.currentTarget, draft !== undefined);
    } else if (event.key === "Tab" && !event.shiftKey && forTab) {
      take(forTab);
      if (!completes) return;
    } else if (event.key === "Enter" && !event.shiftKey && chosen) {
      take(chosen);
    } else if (event.key === "Enter" && !event.shiftKey) {
      if (draft) submit(draft.id);
      close();
    } else if (event.key === "Escape" && (draft || isOpen)) {
      if (draft && !isOpen) discard(draft.id);
      close();
    } else {
      return;
    }
    event.preventDefault();
  };

  const onBlur = () => {
    // Going to another window is no decision, and nor is a row that moves or goes.
    if (!input.current?.isConnected || document.activeElement === input.current) return;
    followed.value = undefined;
    setStill(undefined);
    close();
    const left = typedEdit(binding);
    if (left?.state === "typing") submit(left.id);
  };

  const faults = draft?.reason ? [draft.reason] : (draft && found?.faults) || [];
  return (
    <div class={`text ${props.class ?? ""}`}>
      <textarea
        ref={input}
        rows={1}
        role={provider ? "combobox" : undefined}
        aria-label={nameOf(binding)}
        aria-invalid={faults.length > 0 || (hasError && !edit)}
        aria-expanded={provider && isOpen}
        aria-controls={provider && listId}
        aria-activedescendant={active < 0 ? undefined : `${listId}-${active}`}
        data-draft={draft && ""}
        data-unstored={edit && ""}
        spellcheck={false}
        placeholder={show(binding.shape.default)}
        value={edit?.typed?.text ?? still ?? show(binding.value)}
        onInput={(event) => {
          write(event.currentTarget.value);
          update(event.currentTarget, true);
        }}
        onFocus={(event) => {
          if (edit) return;
          if (binding.subject.isLive) setStill(event.currentTarget.value);
          if (props.class === "number") event.currentTarget.select();
        }}
        onClick={(event) => update(event.currentTarget, draft !== undefined)}
        onBlur={() => queueMicrotask(onBlur)}
        onKeyDown={onKeyDown}
      />
      {faults.map((error) => (
        <p class="fault" role="alert">
          {error}
        </p>
      ))}
      {isOpen && <OptionList id={listId} suggestions={suggestions} take={take} />}
    </div>
  );
}
