// The edits that no input on the page shows, so that none is out of the user's sight.
import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

import { stringify } from "../json";
import { focus } from "../keys";
import { href } from "../route";
import { locate, targetIsGone } from "./changes";
import { discard, type Edit, edits, interrupt, isUnderWay, retype, submit } from "./queue";
import { plain } from "./tree";

/** The ids of those that an input shows. */
export const shownInPlace = signal<string[]>([]);
/** The id of the one whose input is to have the focus, so that the next keys reach it too. */
export const followed = signal<string | undefined>(undefined);

function needsUser(edit: Edit): boolean {
  return edit.state === "held" || edit.isSlow === true;
}

function describeChange({ change }: Edit): string {
  if (change?.kind === "insert") return `Add ${stringify(plain(change.part.tree))}`;
  if (change?.kind === "rename") return `Rename it to ${change.name}`;
  if (change?.kind !== "set") return "Move it";
  return change.value === undefined ? "Remove it" : `Set it to ${stringify(change.value)}`;
}

function Entry({ edit }: { edit: Edit }): JSX.Element {
  const { id, subject, address, typed } = edit;
  const input = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    if (followed.peek() === id) input.current?.focus();
  }, [id]);
  const tree = subject.tree.value;
  const isGone = tree !== undefined && !locate(tree, address);
  const name = [...subject.name.page.slice(1), edit.path.join(".")].join(" / ");
  const isBusy = isUnderWay(edit);
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.isComposing || isBusy) return;
    if (event.key === "Enter" && !event.shiftKey) submit(id);
    else if (event.key === "Escape") discard(id);
    else return;
    event.preventDefault();
  };
  return (
    <li>
      <a class="id" href={href(...subject.name.page)} onClick={() => (followed.value = id)}>
        {name}
      </a>
      {typed ? (
        <textarea
          ref={input}
          rows={1}
          aria-label={`Typed into ${name}`}
          data-draft
          spellcheck={false}
          readOnly={isBusy}
          value={typed.text}
          onInput={(event) => retype(id, { ...typed, text: event.currentTarget.value })}
          onKeyDown={onKeyDown}
          onBlur={() => {
            followed.value = undefined;
            interrupt(id);
          }}
        />
      ) : (
        <span class="id">{describeChange(edit)}</span>
      )}
      <button disabled={isBusy || isGone} onClick={() => submit(id)}>
        Store
      </button>
      <button disabled={edit.state === "sending"} onClick={() => discard(id)}>
        Discard
      </button>
      <p class={isBusy ? "warning" : "fault"}>
        {isBusy ? "Waiting for an answer." : isGone ? targetIsGone : edit.reason}
      </p>
    </li>
  );
}

export function Unstored(): JSX.Element | null {
  const listed = edits.value.filter(
    (edit) => !shownInPlace.value.includes(edit.id) && (needsUser(edit) || !isUnderWay(edit)),
  );
  if (listed.length === 0) return null;
  return (
    <section class="unstored" aria-label="Not stored">
      <h2>Not stored</h2>
      <ul>
        {listed.map((edit) => (
          <Entry key={edit.id} edit={edit} />
        ))}
      </ul>
    </section>
  );
}

/** For the top bar, since an input may be scrolled out of view. */
export function UnstoredCount(): JSX.Element | null {
  const count = edits.value.filter(needsUser).length;
  if (count === 0) return null;
  return (
    <button class="fault" onClick={() => focus(".form [data-unstored], .unstored :enabled")}>
      {count} not stored
    </button>
  );
}
