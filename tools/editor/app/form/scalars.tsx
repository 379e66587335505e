// The widget for each kind of value that has no parts.
import type { JSX } from "preact";

import { get, post } from "../api";
import { game } from "../content/store";
import type { Listed } from "../content/types";
import { editsAt, isUnderWay } from "../edits/queue";
import { same, type Slot, stringify } from "../json";
import { href } from "../route";
import { type Binding, effective, nameOf, setValue } from "./binding";
import type { Completions, Option } from "./suggestions";
import { TextInput } from "./text_input";

interface Props {
  binding: Binding;
}

const mostOptions = 50;

const showJson = (value: Slot) => (value === undefined ? "" : stringify(value));
const showText = (value: Slot) =>
  typeof value === "string" ? value : showJson(value ?? undefined);

export function NumberInput({ binding }: Props): JSX.Element {
  const show = binding.subject.isLive ? showText : showJson;
  return <TextInput class="number" binding={binding} show={show} />;
}

export function StringInput({ binding }: Props): JSX.Element {
  return <TextInput binding={binding} show={showText} />;
}

export function JsonInput({ binding }: Props): JSX.Element {
  return (
    <TextInput
      class="code"
      binding={{ ...binding, shape: { ...binding.shape, kind: "any" } }}
      show={showJson}
    />
  );
}

/** A choice shows at once, and not only when it has been stored. */
function chosen(binding: Binding): Slot {
  const change = editsAt(binding, binding.purpose.kind).findLast(isUnderWay)?.change;
  return change?.kind === "set" ? change.value : binding.value;
}

export function Checkbox({ binding }: Props): JSX.Element {
  const value = chosen(binding);
  return (
    <input
      type="checkbox"
      aria-label={nameOf(binding)}
      checked={(value ?? binding.shape.default) === true}
      onChange={({ currentTarget: { checked } }) => setValue(binding, checked)}
    />
  );
}

export function Choice({ binding }: Props): JSX.Element {
  const { shape, isRequired } = binding;
  const value = chosen(binding);
  const choices: Slot[] = [...(isRequired ? [] : [undefined]), ...(shape.choices ?? [])];
  if (!choices.some((choice) => same(choice, value))) choices.unshift(value);
  const absent = shape.default === undefined ? "—" : `(${showText(shape.default)})`;
  return (
    <select
      aria-label={nameOf(binding)}
      value={choices.findIndex((choice) => same(choice, value))}
      onChange={({ currentTarget: { selectedIndex } }) => setValue(binding, choices[selectedIndex])}
    >
      {choices.map((choice, at) => (
        <option value={at}>
          {choice === undefined ? absent : showText(choice) || showJson(choice)}
        </option>
      ))}
    </select>
  );
}

function whole(label: string, detail = ""): Option {
  return { label, detail, before: label, after: "" };
}

/** A text that is whole already, or that could begin several, is left as it is. */
function picks(options: Option[], typed: string): Completions {
  const begun = options.filter(({ label }) => typed !== "" && label.startsWith(typed));
  return {
    options,
    obvious: begun.length === 1 && begun[0]?.label !== typed ? begun[0] : undefined,
  };
}

function Jump({ to, name }: { to: string; name: string }): JSX.Element {
  return (
    <a class="jump" href={to} aria-label={`Open ${name}`} title={`Open ${name}`}>
      →
    </a>
  );
}

export function RefPicker({ binding }: Props): JSX.Element {
  const collection = binding.shape.collection ?? "";
  const provider = async (
    before: string,
    after: string,
    isEdited: boolean,
  ): Promise<Completions> => {
    const search = isEdited ? before + after : "";
    const found = await get<Listed[]>("records", { collection, search, limit: mostOptions });
    return picks(
      found.map(({ id, label }) => whole(id, label)),
      search,
    );
  };
  const id = showText(effective(binding));
  return (
    <div class="line">
      <TextInput class="code" binding={binding} show={showText} provider={provider} />
      {id && <Jump to={href("content", collection, id)} name={id} />}
    </div>
  );
}

export function AssetPicker({ binding }: Props): JSX.Element {
  const provider = (before: string, after: string, isEdited: boolean): Promise<Completions> => {
    // Until something is typed, those of the same folder.
    const typed = (before + after).toLowerCase();
    const search = isEdited ? typed : typed.slice(0, typed.lastIndexOf("/") + 1);
    const found = game.value?.assets.filter((path) => path.toLowerCase().includes(search)) ?? [];
    const options = found.slice(0, mostOptions).map((path) => whole(path));
    return Promise.resolve(picks(options, isEdited ? before + after : ""));
  };
  return <TextInput class="code" binding={binding} show={showText} provider={provider} />;
}

interface Checked {
  faults: { column: number; message: string }[];
  completions: Option[];
}

async function completeCondition(
  before: string,
  after: string,
  isEdited: boolean,
): Promise<Completions> {
  const { faults, completions } = await post<Checked>("condition", { before, after });
  const [only] = completions.length === 1 ? completions : [];
  const endsWord = /[\p{L}\p{N}_]$/u.test(before) && /^($|[\s'"),\]])/.test(after);
  const adds = only && only.before + only.after !== before + after;
  return {
    options: completions,
    obvious: isEdited && faults.length > 0 && endsWord && adds ? only : undefined,
    faults: faults.map(({ column, message }) => `column ${column}: ${message}`),
  };
}

export function ConditionInput({ binding }: Props): JSX.Element {
  return (
    <TextInput
      class="code"
      binding={binding}
      show={showText}
      provider={completeCondition}
      completes
    />
  );
}

export function EntityInput({ binding }: Props): JSX.Element {
  const id = showText(binding.value);
  return (
    <div class="line">
      <TextInput class="number" binding={binding} show={showText} />
      {id && <Jump to={href("entities", id)} name={id} />}
    </div>
  );
}
