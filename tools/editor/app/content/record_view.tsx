import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";

import { bindSubject, FormDiagnostics } from "../form/binding";
import { Fields } from "../form/value";
import { same } from "../json";
import { focus, useKeys } from "../keys";
import { useAnswer } from "../polling";
import { cloneRecord, deleteRecord, renameRecord } from "./actions";
import { PlaceLink, wantedField } from "./places";
import { recordFile } from "./record_file";
import { game } from "./store";
import type { Collection, Opened } from "./types";

function Uses({ record }: { record: Opened }): JSX.Element {
  const unlisted = record.use_count - record.uses.length;
  return (
    <section aria-label="Used by">
      <h2>Used by</h2>
      {record.use_count === 0 && <p class="empty">No content or scene names it.</p>}
      <ul class="places">
        {record.uses.map((place) => (
          <li>
            <PlaceLink place={place} />
          </li>
        ))}
      </ul>
      {unlisted > 0 && <p class="empty">And {unlisted} more.</p>}
    </section>
  );
}

export function RecordView({
  collection,
  id,
}: {
  collection: Collection;
  id: string;
}): JSX.Element {
  const file = useMemo(() => recordFile(collection.name, id), [collection.name, id]);
  const { error } = useAnswer(file.load, game.value?.revision);
  // What an earlier visit has left may be stale.
  const [stale] = useState(file.seen.peek());
  const record = file.seen.value === stale || !file.tree.value ? undefined : file.seen.value;
  const wanted = wantedField.value;
  useKeys({
    c: () => cloneRecord(file),
    F2: () => renameRecord(file),
    Delete: () => deleteRecord(file),
  });
  useEffect(() => {
    if (!record || wanted?.id !== id) return;
    // One input may hold a whole value, of which the place is a part.
    for (let depth = 1; depth <= wanted.path.length; depth += 1)
      focus(`.form [aria-label="${CSS.escape(wanted.path.slice(0, depth).join("."))}"]`);
    wantedField.value = undefined;
  }, [record, wanted, id]);

  if (!record) return <section class="detail">{error && <p class="fault">{error}</p>}</section>;
  const isLoose = ({ record: location }: Opened["problems"][number]) =>
    !location?.path.length || same(location.path, ["id"]);
  const isLocked = (name: string) => record.locked !== null && !record.open_fields.includes(name);
  return (
    <section class="detail">
      <header>
        <h1 class="id">{id}</h1>
        <small>
          {record.file}:{record.line}
        </small>
        <span class="spacer" />
        <button title="c" onClick={() => cloneRecord(file)}>
          Clone
        </button>
        <button title="F2" disabled={record.locked !== null} onClick={() => renameRecord(file)}>
          Rename
        </button>
        <button title="Delete" disabled={record.locked !== null} onClick={() => deleteRecord(file)}>
          Delete
        </button>
      </header>
      {error && <p class="fault">{error}</p>}
      {record.locked !== null && <p class="warning">{record.locked}</p>}
      {record.problems.filter(isLoose).map((problem) => (
        <p class={problem.warning ? "warning" : "fault"}>{problem.message}</p>
      ))}
      <FormDiagnostics.Provider value={record.problems}>
        <Fields
          binding={bindSubject(file, collection.shape)}
          class="form"
          except="id"
          isLocked={isLocked}
        />
      </FormDiagnostics.Provider>
      <Uses record={record} />
    </section>
  );
}
