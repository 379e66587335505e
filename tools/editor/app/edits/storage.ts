// Keeps the queue in the browser, over a reload, a closed tab and a restart of `holm editor`.
//
// Each page writes an entry of its own, and holds a lock of that name for as long as it lives. So
// an entry whose lock is free has been left behind, and one other page takes it over.
import { effect } from "@preact/signals";

import { parse, stringify } from "../json";
import { attempt, notify } from "../widgets/notices";
import { adopt, type Edit, edits } from "./queue";
import type { Subject, SubjectName } from "./subject";
import { newKey, type Tree } from "./tree";

interface StoredEdits {
  name: SubjectName;
  tree?: Tree;
  edits: Omit<Edit, "subject">[];
}

function textOf(all: Edit[], hasTrees: boolean): string {
  const kept = [...new Set(all.map(({ subject }) => subject))].map((subject): StoredEdits => ({
    name: subject.name,
    tree: hasTrees ? subject.tree.value : undefined,
    edits: all
      .filter((edit) => edit.subject === subject)
      .map((edit) => ({ ...edit, subject: undefined })),
  }));
  return stringify(kept);
}

function write(entry: string, all: Edit[]): void {
  try {
    if (all.length === 0) localStorage.removeItem(entry);
    else localStorage.setItem(entry, textOf(all, true));
  } catch {
    // The texts are then still there, though those of items have lost their places.
    localStorage.setItem(entry, textOf(all, false));
  }
}

async function keep(folder: string, subjectNamed: (name: SubjectName) => Subject): Promise<void> {
  const prefix = `holm edits of ${JSON.stringify(folder)} `;
  const own = prefix + newKey();
  const previous = sessionStorage.getItem(prefix);
  sessionStorage.setItem(prefix, own);
  void navigator.locks.request(own, () => new Promise(() => undefined));
  let hasFailed = false;
  effect(() => {
    try {
      write(own, edits.value);
    } catch {
      if (!hasFailed)
        notify("The browser cannot keep unstored edits; store them before you reload.", true);
      hasFailed = true;
    }
  });

  // After a reload, the browser may still be closing the page that this tab had.
  const takeOver = (entry: string) =>
    navigator.locks.request(entry, { ifAvailable: entry !== previous }, (lock) => {
      const text = lock && localStorage.getItem(entry);
      if (!text) return;
      for (const kept of parse(text) as unknown as StoredEdits[])
        adopt(subjectNamed(kept.name), kept.tree, kept.edits);
      localStorage.removeItem(entry);
    });
  const look = () => {
    const entries = Object.keys(localStorage).filter(
      (key) => key.startsWith(prefix) && key !== own,
    );
    return Promise.all(entries.map(takeOver));
  };
  addEventListener("focus", () => attempt(look()));
  await look();
}

export function keepEdits(folder: string, subjectNamed: (name: SubjectName) => Subject): void {
  attempt(keep(folder, subjectNamed));
}
