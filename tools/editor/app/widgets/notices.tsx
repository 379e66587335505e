import { signal } from "@preact/signals";
import type { JSX } from "preact";

import { messageOf } from "../api";

interface Notice {
  text: string;
  isError: boolean;
}

const notices = signal<Notice[]>([]);

function dismiss(notice: Notice): void {
  notices.value = notices.value.filter((each) => each !== notice);
}

export function notify(text: string, isError = false): void {
  const notice = { text, isError };
  notices.value = [...notices.value.filter((each) => each.isError).slice(-2), notice];
  setTimeout(() => dismiss(notice), isError ? 10_000 : 3000);
}

/** For work that no form is waiting for. */
export function attempt(work: Promise<unknown>): void {
  work.catch((error: unknown) => notify(messageOf(error), true));
}

export function Notices(): JSX.Element {
  return (
    <div class="notices" role="status">
      {notices.value.map((notice) => (
        <p class={notice.isError ? "fault" : ""} onClick={() => dismiss(notice)}>
          {notice.text}
        </p>
      ))}
    </div>
  );
}
