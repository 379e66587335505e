import "./style/page.css";
import "./style/form.css";
import "./style/live.css";

import { effect, untracked } from "@preact/signals";
import { render } from "preact";

import { ignoreStrayClicks } from "./clicks";
import { recordFile } from "./content/record_file";
import { followContent, game } from "./content/store";
import { keepEdits } from "./edits/storage";
import type { Subject, SubjectName } from "./edits/subject";
import { liveValue } from "./live/live_value";
import { followGame } from "./live/store";
import { Shell } from "./shell";

function subjectNamed({ page: [page, first = "", second = ""], pid }: SubjectName): Subject {
  if (pid === undefined) return recordFile(first, second);
  return liveValue(pid, page === "entities" ? page : "resources", first);
}

followContent();
followGame();
ignoreStrayClicks();
const stopWaiting = effect(() => {
  const folder = game.value?.folder;
  if (folder === undefined) return;
  stopWaiting();
  untracked(() => keepEdits(folder, subjectNamed));
});
render(<Shell />, document.body);
