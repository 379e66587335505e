// A list to choose from, of which only the rows in view exist.
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";

import { focus, useKeys } from "../keys";

export interface Row {
  id: string;
  label?: string;
  hasError?: boolean;
}

/** As `.rows li` in page.css. */
const rowHeight = 30;

interface Props {
  name: string;
  rows: Row[];
  chosen: string | undefined;
  choose: (id: string) => void;
}

export function LongList({ name, rows, chosen, choose }: Props): JSX.Element {
  const box = useRef<HTMLDivElement>(null);
  const [top, setTop] = useState(0);
  const at = useMemo(() => rows.findIndex((row) => row.id === chosen), [rows, chosen]);
  useLayoutEffect(() => {
    const view = box.current;
    if (!view || at < 0) return;
    const least = (at + 1) * rowHeight - view.clientHeight;
    view.scrollTop = Math.min(Math.max(view.scrollTop, least), at * rowHeight);
  }, [at]);

  const onKeyDown = (event: KeyboardEvent) => {
    const steps: Record<string, number> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: 20,
      PageUp: -20,
      End: Infinity,
      Home: -Infinity,
    };
    const step = steps[event.key];
    if (step === undefined && event.key !== "Enter") return;
    event.preventDefault();
    const row = rows[Math.max(0, Math.min(rows.length - 1, at + (step ?? 0)))];
    if (row && row.id !== chosen) choose(row.id);
    else if (step === undefined) focus(".detail .form :is(input, select, textarea):enabled");
  };
  const count = Math.ceil(screen.height / rowHeight) + 20;
  const first = Math.max(0, Math.min(Math.floor(top / rowHeight) - 10, rows.length - count));
  return (
    <div
      class="rows"
      ref={box}
      role="listbox"
      aria-label={name}
      aria-activedescendant={at < 0 ? undefined : `row-${at}`}
      tabIndex={0}
      onKeyDown={onKeyDown}
      onScroll={(event) => setTop(event.currentTarget.scrollTop)}
    >
      <ul role="none" style={{ height: rows.length * rowHeight, paddingTop: first * rowHeight }}>
        {rows.slice(first, first + count).map((row, offset) => (
          <li
            key={row.id}
            id={`row-${first + offset}`}
            role="option"
            aria-selected={row.id === chosen}
            onClick={() => choose(row.id)}
          >
            <span class={row.hasError ? "id fault" : "id"}>{row.id}</span>{" "}
            <small>{row.label}</small>
          </li>
        ))}
      </ul>
    </div>
  );
}

interface SearchProps {
  name: string;
  text: string;
  change: (text: string) => void;
  /** Chooses the first row. */
  enter: () => void;
}

/** The box above a list. */
export function Search({ name, text, change, enter }: SearchProps): JSX.Element {
  useKeys({ "/": () => focus(".index input") });
  return (
    <input
      type="search"
      aria-label={name}
      placeholder={`${name}  ( / )`}
      spellcheck={false}
      value={text}
      onInput={(event) => change(event.currentTarget.value)}
      onKeyDown={(event) => {
        if (event.key !== "ArrowDown" && event.key !== "Enter") return;
        event.preventDefault();
        enter();
        focus(".rows");
      }}
    />
  );
}
