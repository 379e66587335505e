import { signal } from "@preact/signals";
import type { ComponentChildren, JSX, TargetedSubmitEvent } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

import { messageOf } from "../api";

const shown = signal<{ name: string; body: JSX.Element } | undefined>(undefined);

export function openDialog(name: string, body: JSX.Element): void {
  shown.value = { name, body };
}

export function closeDialog(): void {
  document.querySelector("dialog")?.close();
  shown.value = undefined;
}

export function Dialog(): JSX.Element | null {
  const element = useRef<HTMLDialogElement>(null);
  const now = shown.value;
  useLayoutEffect(() => {
    element.current?.showModal();
    element.current?.querySelector("input")?.select();
  }, [now]);
  if (!now) return null;
  return (
    <dialog
      ref={element}
      aria-label={now.name}
      onCancel={closeDialog}
      onMouseDown={(event) => {
        if (event.target === element.current) closeDialog();
      }}
    >
      {now.body}
    </dialog>
  );
}

interface Question {
  title: string;
  /** Of the text that is asked for, if any is. */
  label?: string;
  start?: string;
  verb: string;
  more?: ComponentChildren;
  /** If this fails, the question stays, with the reason. */
  act: (answer: string, form: FormData) => Promise<unknown>;
}

function QuestionDialog({ title, label, start, verb, more, act }: Question): JSX.Element {
  const [error, setError] = useState("");
  const [isBusy, setBusy] = useState(false);
  const submit = (event: TargetedSubmitEvent<HTMLFormElement>) => {
    event.preventDefault();
    if (isBusy) return;
    const form = new FormData(event.currentTarget);
    setBusy(true);
    act(((form.get("answer") ?? "") as string).trim(), form).then(closeDialog, (why: unknown) => {
      setError(messageOf(why));
      setBusy(false);
    });
  };
  return (
    <form class="question" onSubmit={submit}>
      <h2>{title}</h2>
      {label && (
        <label>
          {label}
          <input
            name="answer"
            defaultValue={start}
            autocomplete="off"
            spellcheck={false}
            required
          />
        </label>
      )}
      {more}
      {error && (
        <p class="fault" role="alert">
          {error}
        </p>
      )}
      <footer>
        <button type="button" onClick={closeDialog}>
          Cancel
        </button>
        <button class="primary">{verb}</button>
      </footer>
    </form>
  );
}

export function ask(question: Question): void {
  openDialog(question.title, <QuestionDialog {...question} />);
}
