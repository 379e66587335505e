// What can be done to a whole record.
import { post } from "../api";
import { noteTaken, type Direction } from "../edits/history";
import { adopt, edits } from "../edits/queue";
import { withMember } from "../json";
import { navigate, replaceRoute } from "../route";
import { startingValue } from "../shapes";
import { ask } from "../widgets/dialog";
import { attempt, notify } from "../widgets/notices";
import { type RecordFile, recordFile } from "./record_file";
import { change, refresh } from "./store";
import type { Collection, Outcome } from "./types";

function show({ collection, id }: Outcome): void {
  if (id) navigate("content", collection, id);
  else navigate("content", collection);
}

function filesOf({ files }: Outcome): string {
  return files.length > 3 ? `${files.length} files` : files.join(", ");
}

export function addRecord({ name, files, shape }: Collection): void {
  ask({
    title: `Add to ${name}`,
    label: "Id",
    verb: "Add",
    more: files.length > 1 && (
      <label>
        File
        <select name="file">
          {files.map((file) => (
            <option>{file}</option>
          ))}
        </select>
      </label>
    ),
    act: (id, form) => {
      const value = { id, ...withMember(startingValue(shape), "id", undefined) };
      return change("add", () => ({ collection: name, value, file: form.get("file") ?? "" }), show);
    },
  });
}

export function cloneRecord({ collection, id }: RecordFile): void {
  ask({
    title: `Clone ${id}`,
    label: "Id of the copy",
    start: `${id}-2`,
    verb: "Clone",
    act: (to) => change("clone", () => ({ collection, id, to }), show),
  });
}

export function renameRecord(file: RecordFile): void {
  const { collection, id } = file;
  ask({
    title: `Rename ${id} everywhere`,
    label: "New id",
    start: id,
    verb: "Rename",
    more: <small>Content, scenes, prefabs and saves follow. Code keeps the old id.</small>,
    act: (to) =>
      change(
        "rename",
        () => ({ collection, id, to }),
        (done) => {
          const unstored = edits.value.filter(({ subject }) => subject === file);
          adopt(recordFile(collection, done.id), file.tree.value, unstored);
          replaceRoute("content", collection, done.id);
          notify(`Renamed in ${filesOf(done)}.`);
        },
      ),
  });
}

export function deleteRecord({ collection, id, seen }: RecordFile): void {
  attempt(
    change(
      "delete",
      () => ({ collection, id, version: seen.value?.version }),
      () => {
        replaceRoute("content", collection);
        notify(`Deleted ${id}. Ctrl+Z brings it back.`);
      },
    ),
  );
}

/** For a task of the queue. */
export async function undoOrRedoInFiles(direction: Direction): Promise<void> {
  const done = await post<Outcome>(direction);
  noteTaken(direction, "files", "files");
  show(done);
  notify(`${direction === "undo" ? "Undid" : "Redid"} ${done.name}, in ${filesOf(done)}.`);
  await refresh();
}
