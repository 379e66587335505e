import { signal } from "@preact/signals";
import type { JSX } from "preact";

import { messageOf } from "../api";

interface Notice {
  text: string;
  isFault: boolean;
}

const notices = signal<Notice[]>([]);

function dismiss(notice: Notice): void {
  notices.value = notices.value.filter((each) => each !== notice);
}

export function tell(text: string, isFault = false): void {
  const notice = { text, isFault };
  notices.value = [...notices.value.filter((each) => each.isFault).slice(-2), notice];
  setTimeout(() => dismiss(notice), isFault ? 10_000 : 3000);
}

/** For work that no form is waiting for. */
export function attempt(work: Promise<unknown>): void {
  work.catch((error: unknown) => tell(messageOf(error), true));
}

export function Notices(): JSX.Element {
  return (
    <div class="notices" role="status">
      {notices.value.map((notice) => (
        <p class={notice.isFault ? "fault" : ""} onClick={() => dismiss(notice)}>
          {notice.text}
        </p>
      ))}
    </div>
  );
}
