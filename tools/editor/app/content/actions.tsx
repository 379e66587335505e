// What can be done to a whole record.
import { post } from "../api";
import { noteTaken, type Way } from "../edits/history";
import { adopt, edits } from "../edits/queue";
import { withMember } from "../json";
import { go, slide } from "../route";
import { startingValue } from "../shapes";
import { ask } from "../widgets/dialog";
import { attempt, tell } from "../widgets/notices";
import { type RecordFile, recordFile } from "./record_file";
import { change, refresh } from "./store";
import type { Collection, Outcome } from "./types";

function show({ collection, id }: Outcome): void {
  if (id) go("content", collection, id);
  else go("content", collection);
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
          slide("content", collection, done.id);
          tell(`Renamed in ${filesOf(done)}.`);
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
        slide("content", collection);
        tell(`Deleted ${id}. Ctrl+Z brings it back.`);
      },
    ),
  );
}

/** In a turn. */
export async function travelInFiles(way: Way): Promise<void> {
  const done = await post<Outcome>(way);
  noteTaken(way, "files", "files");
  show(done);
  tell(`${way === "undo" ? "Undid" : "Redid"} ${done.name}, in ${filesOf(done)}.`);
  await refresh();
}
