// The widget for each kind of value that has no parts.
import type { JSX } from "preact";
import { useContext, useState } from "preact/hooks";

import { get, post } from "../api";
import { game } from "../content/store";
import type { Listed } from "../content/types";
import { parse, same, type Slot, stringify } from "../json";
import { href } from "../route";
import { attempt } from "../widgets/notices";
import { type Binding, effective, Form, nameOf } from "./binding";
import { type Advice, type Option, TextInput } from "./text_input";

interface Props {
  binding: Binding;
}

const mostOptions = 50;

const showJson = (value: Slot) => (value === undefined ? "" : stringify(value));
const showText = (value: Slot) =>
  typeof value === "string" ? value : showJson(value ?? undefined);

function textReader({ isRequired }: Binding, trims: boolean): (text: string) => Slot {
  return (typed) => {
    const text = trims ? typed.trim() : typed;
    return text === "" && !isRequired ? undefined : text;
  };
}

function readNumber(typed: string, { shape, isRequired }: Binding, isLive: boolean): Slot {
  const text = typed.trim();
  if (text === "" && !isRequired) return undefined;
  if (isLive && /^(NaN|-?Infinity)$/.test(text)) return text;
  if (/^-?\d{16,}$/.test(text)) return BigInt(text);
  const number = Number(text);
  if (text === "" || !Number.isFinite(number))
    throw new Error("Write a number, such as 12 or 0.5.");
  if (shape.kind === "integer" && !Number.isInteger(number))
    throw new Error("Write a whole number.");
  return number;
}

export function NumberInput({ binding }: Props): JSX.Element {
  const { isLive } = useContext(Form);
  const read = (text: string) => readNumber(text, binding, isLive);
  return (
    <TextInput class="number" binding={binding} show={isLive ? showText : showJson} read={read} />
  );
}

export function StringInput({ binding }: Props): JSX.Element {
  return <TextInput binding={binding} show={showText} read={textReader(binding, false)} />;
}

export function JsonInput({ binding }: Props): JSX.Element {
  const read = (text: string) =>
    text.trim() === "" && !binding.isRequired ? undefined : parse(text);
  return <TextInput class="code" binding={binding} show={showJson} read={read} />;
}

/** A choice shows at once, and not only when it has been stored. */
function useChoice(binding: Binding): [Slot, (value: Slot) => void] {
  const [pending, setPending] = useState<{ value: Slot }>();
  const choose = (value: Slot) => {
    const own = { value };
    setPending(own);
    attempt(
      binding
        .update(() => value)
        .finally(() => setPending((now) => (now === own ? undefined : now))),
    );
  };
  return [pending ? pending.value : binding.value, choose];
}

export function Checkbox({ binding }: Props): JSX.Element {
  const [value, choose] = useChoice(binding);
  return (
    <input
      type="checkbox"
      aria-label={nameOf(binding)}
      checked={(value ?? binding.shape.default) === true}
      onChange={({ currentTarget: { checked } }) => choose(checked)}
    />
  );
}

export function Choice({ binding }: Props): JSX.Element {
  const { shape, isRequired } = binding;
  const [value, choose] = useChoice(binding);
  const choices: Slot[] = [...(isRequired ? [] : [undefined]), ...(shape.choices ?? [])];
  if (!choices.some((choice) => same(choice, value))) choices.unshift(value);
  const absent = shape.default === undefined ? "—" : `(${showText(shape.default)})`;
  return (
    <select
      aria-label={nameOf(binding)}
      value={choices.findIndex((choice) => same(choice, value))}
      onChange={({ currentTarget: { selectedIndex } }) => choose(choices[selectedIndex])}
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

function Jump({ to, name }: { to: string; name: string }): JSX.Element {
  return (
    <a class="jump" href={to} aria-label={`Open ${name}`} title={`Open ${name}`}>
      →
    </a>
  );
}

export function RefPicker({ binding }: Props): JSX.Element {
  const collection = binding.shape.collection ?? "";
  const advise = async (before: string, after: string, isEdited: boolean): Promise<Advice> => {
    const search = isEdited ? before + after : "";
    const found = await get<Listed[]>("records", { collection, search, limit: mostOptions });
    return { options: found.map(({ id, label }) => whole(id, label)) };
  };
  const id = showText(effective(binding));
  return (
    <div class="line">
      <TextInput
        class="code"
        binding={binding}
        show={showText}
        read={textReader(binding, true)}
        advise={advise}
      />
      {id && <Jump to={href("content", collection, id)} name={id} />}
    </div>
  );
}

export function AssetPicker({ binding }: Props): JSX.Element {
  const advise = (before: string, after: string, isEdited: boolean): Promise<Advice> => {
    // Until something is typed, those of the same folder.
    const typed = (before + after).toLowerCase();
    const search = isEdited ? typed : typed.slice(0, typed.lastIndexOf("/") + 1);
    const found = game.value?.assets.filter((path) => path.toLowerCase().includes(search)) ?? [];
    return Promise.resolve({ options: found.slice(0, mostOptions).map((path) => whole(path)) });
  };
  return (
    <TextInput
      class="code"
      binding={binding}
      show={showText}
      read={textReader(binding, true)}
      advise={advise}
    />
  );
}

interface Checked {
  faults: { column: number; message: string }[];
  completions: Option[];
}

async function adviseOnCondition(before: string, after: string): Promise<Advice> {
  const { faults, completions } = await post<Checked>("condition", { before, after });
  return {
    options: completions,
    faults: faults.map(({ column, message }) => `column ${column}: ${message}`),
  };
}

export function ConditionInput({ binding }: Props): JSX.Element {
  return (
    <TextInput
      class="code"
      binding={binding}
      show={showText}
      read={textReader(binding, true)}
      advise={adviseOnCondition}
      completes
    />
  );
}

export function EntityInput({ binding }: Props): JSX.Element {
  const id = showText(binding.value);
  return (
    <div class="line">
      <TextInput
        class="number"
        binding={binding}
        show={showText}
        read={(text) => text.trim() || null}
      />
      {id && <Jump to={href("entities", id)} name={id} />}
    </div>
  );
}
