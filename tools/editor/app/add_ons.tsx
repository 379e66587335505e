// Panels and effect editors, which are modules in the editor/ folder of a package or of the game.
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

import { get, messageOf } from "./api";
import { recordFile } from "./content/record_file";
import { game } from "./content/store";
import type { AddOn } from "./content/types";
import { requestAndWait } from "./edits/queue";
import { type JsonObject, type Slot, stringify } from "./json";
import { run } from "./live/store";
import type { Entity } from "./live/types";
import { navigate } from "./route";

export interface EffectHandle {
  readonly value: Slot;
  set: (field: string, value: Slot) => Promise<void>;
}

/** What an add-on gets. docs/editor.md promises each of these. */
interface Holm {
  records: (collection: string) => Promise<JsonObject[]>;
  set: (collection: string, id: string, field: string, value: Slot) => Promise<void>;
  open: (collection: string, id: string) => void;
  resource: (type: string) => Promise<JsonObject | undefined>;
  entities: (search?: string, limit?: number) => Promise<Entity[]>;
  onChange: (listener: () => unknown) => void;
  signal: AbortSignal;
  effect: EffectHandle | undefined;
}

interface Module {
  default?: (element: HTMLElement, holm: Holm) => unknown;
}

function holmFor(signal: AbortSignal, onChange: Holm["onChange"], effect?: EffectHandle): Holm {
  return {
    records: async (collection) => {
      const listed = await get<{ value: JsonObject }[]>("records", { collection, values: 1 });
      return listed.map(({ value }) => value);
    },
    set: (collection, id, field, value) => {
      const subject = recordFile(collection, id);
      const target = { subject, address: [{ at: field }], path: [field] };
      return requestAndWait(target, { kind: "set", value }, false);
    },
    open: (collection, id) => navigate("content", collection, id),
    resource: async (type) => run.value?.resource(type),
    entities: async (search = "", limit = 100) =>
      (await run.value?.entities(search, 0, limit))?.scene.entities ?? [],
    onChange,
    signal,
    effect,
  };
}

interface Props {
  addOn: AddOn;
  effect?: EffectHandle;
  /** Listeners are told when this changes, as when the content does. */
  stamp?: Slot;
  /** Shown if the add-on fails. */
  children?: ComponentChildren;
}

export function AddOnView({ addOn: { url, name }, effect, stamp, children }: Props): JSX.Element {
  const host = useRef<HTMLDivElement>(null);
  const listeners = useRef<(() => void)[]>([]);
  const [error, setError] = useState("");
  useEffect(() => {
    const controller = new AbortController();
    const element = document.createElement("div");
    const guarded = (work: () => unknown) => () => {
      Promise.resolve()
        .then(work)
        .catch((why: unknown) => {
          if (!controller.signal.aborted) setError(messageOf(why));
        });
    };
    const address = [".", ...url.split("/").map(encodeURIComponent)].join("/");
    const own: (() => void)[] = (listeners.current = []);
    setError("");
    host.current?.replaceChildren(element);
    guarded(async () => {
      const module = (await import(address)) as Module;
      if (!module.default) throw new Error("it needs `export default function (element, holm)`");
      if (controller.signal.aborted) return;
      await module.default(
        element,
        holmFor(controller.signal, (each) => own.push(guarded(each)), effect),
      );
    })();
    return () => controller.abort();
  }, [url, effect]);

  const revision = game.value?.revision;
  const text = stringify(stamp ?? null);
  useEffect(() => listeners.current.forEach((listener) => listener()), [revision, text]);
  return (
    <>
      <div class="add-on" ref={host} hidden={error !== ""} />
      {error && (
        <p class="fault" role="alert">
          {name}.js failed: {error}
        </p>
      )}
      {error && children}
    </>
  );
}
