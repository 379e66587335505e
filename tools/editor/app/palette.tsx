// Ctrl+K: any page or record, by a few letters of it.
import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";

import { get } from "./api";
import type { Listed } from "./content/types";
import { focus } from "./keys";
import type { PageLink } from "./pages";
import { navigate } from "./route";
import { closeDialog } from "./widgets/dialog";
import { attempt } from "./widgets/notices";

interface Target {
  title: string;
  detail: string;
  parts: string[];
}

const mostShown = 14;

function matchingPages(pages: PageLink[], search: string): Target[] {
  return pages
    .filter(({ title }) => title.toLowerCase().includes(search.toLowerCase()))
    .map(({ title, group, parts }) => ({ title, detail: group, parts }));
}

async function find(pages: PageLink[], search: string): Promise<Target[]> {
  const records = search ? await get<Listed[]>("records", { search, limit: mostShown }) : [];
  const targets = records.map(({ collection, id, label }) => ({
    title: id,
    detail: label ? `${collection} · ${label}` : collection,
    parts: ["content", collection, id],
  }));
  return [...matchingPages(pages, search), ...targets].slice(0, mostShown);
}

function visit(target: Target | undefined): void {
  if (!target) return;
  closeDialog();
  navigate(...target.parts);
  setTimeout(() => focus(".rows"));
}

export function Palette({ pages }: { pages: PageLink[] }): JSX.Element {
  const [targets, setTargets] = useState(() => matchingPages(pages, "").slice(0, mostShown));
  const [active, setActive] = useState(0);
  const latest = useRef(Promise.resolve(targets));
  const search = (text: string) => {
    const finding = (latest.current = find(pages, text.trim()));
    setActive(0);
    attempt(
      finding.then((found) => {
        if (finding === latest.current) setTargets(found);
      }),
    );
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "Enter") attempt(latest.current.then((found) => visit(found[active])));
    else if (event.key === "ArrowDown") setActive(Math.min(active + 1, targets.length - 1));
    else if (event.key === "ArrowUp") setActive(Math.max(active - 1, 0));
    else return;
    event.preventDefault();
  };
  return (
    <div class="palette">
      <input
        role="combobox"
        aria-label="Go to"
        aria-expanded
        aria-controls="targets"
        aria-activedescendant={`target-${active}`}
        placeholder="A page, or any text in a record"
        spellcheck={false}
        onInput={(event) => search(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <ul class="options" role="listbox" id="targets">
        {targets.map((target, at) => (
          <li
            id={`target-${at}`}
            role="option"
            aria-selected={at === active}
            onClick={() => visit(target)}
          >
            <span class="id">{target.title}</span> <small>{target.detail}</small>
          </li>
        ))}
      </ul>
    </div>
  );
}
