// A form for any shape: the choice of widget, and the fields of an object.
import type { JSX } from "preact";

import { isObject } from "../json";
import { anything, type Field, type Shape, startingValue, suits } from "../shapes";
import { type Binding, bindMember, effective, nameOf, setValue, useDiagnostics } from "./binding";
import { EffectList } from "./effects";
import { ItemList, MapList } from "./lists";
import * as scalars from "./scalars";

interface Props {
  binding: Binding;
}

function isNumber({ kind }: Shape): boolean {
  return kind === "number" || kind === "integer";
}

/** Such as a vector, which takes one line. */
function isCompact({ fields = [] }: Shape): boolean {
  return (
    fields.length <= 4 && fields.every(({ name, shape }) => name.length === 1 && isNumber(shape))
  );
}

function Nested({ binding }: Props): JSX.Element {
  if (isObject(effective(binding)) || binding.isRequired)
    return <Fields binding={binding} class={isCompact(binding.shape) ? "compact" : "nested"} />;
  const add = () => setValue(binding, startingValue(binding.shape));
  return (
    <button class="add" aria-label={`Add ${nameOf(binding)}`} onClick={add}>
      + Add
    </button>
  );
}

const widgets: Record<Shape["kind"], (props: Props) => JSX.Element> = {
  any: scalars.JsonInput,
  boolean: scalars.Checkbox,
  integer: scalars.NumberInput,
  number: scalars.NumberInput,
  string: scalars.StringInput,
  enum: scalars.Choice,
  ref: scalars.RefPicker,
  asset: scalars.AssetPicker,
  condition: scalars.ConditionInput,
  entity: scalars.EntityInput,
  effects: EffectList,
  list: ItemList,
  map: MapList,
  object: Nested,
};

/** `isWhole` adds those of the value's parts, where these have no widgets to show them. */
export function Diagnostics({ binding, isWhole }: Props & { isWhole: boolean }): JSX.Element {
  return (
    <>
      {useDiagnostics(binding, isWhole).map((problem) => (
        <p class={problem.warning ? "warning" : "fault"}>{problem.message}</p>
      ))}
    </>
  );
}

export function Value({ binding }: Props): JSX.Element {
  const { shape, value } = binding;
  const kind = !suits(shape, value) ? "any" : shape.choices ? "enum" : shape.kind;
  const Widget = widgets[kind];
  return (
    <div class="value">
      <Widget binding={binding} />
      <Diagnostics binding={binding} isWhole={kind === "any" || kind === "enum"} />
    </div>
  );
}

function hintOf({ description = "", minimum, maximum }: Shape): string {
  if (maximum === undefined) return description;
  const range = minimum === undefined ? `At most ${maximum}.` : `From ${minimum} to ${maximum}.`;
  return `${description} ${range}`;
}

interface FieldsProps extends Props {
  class: string;
  /** A field that is shown elsewhere. */
  except?: string;
  isLocked?: (name: string) => boolean;
}

/** Those of the shape, and then any others that are written. */
export function Fields({ binding, except, isLocked, class: style }: FieldsProps): JSX.Element {
  const known = binding.shape.fields ?? [];
  const value = effective(binding);
  const others = Object.keys(isObject(value) ? value : {})
    .filter((name) => !known.some((field) => field.name === name))
    .map((name): Field => ({ name, required: false, shape: binding.shape.element ?? anything }));
  const row = ({ name, required, shape }: Field) => {
    const inner = bindMember(binding, name, shape, required);
    const hint = hintOf(shape);
    return (
      <fieldset class="field" key={name} disabled={isLocked?.(name)}>
        <span class={inner.value === undefined ? "name absent" : "name"} title={name}>
          {shape.title ?? name}
        </span>
        <Value binding={inner} />
        {!required && inner.value !== undefined && (
          <button
            class="small"
            aria-label={`Clear ${nameOf(inner)}`}
            title="Leave it out"
            tabIndex={shape.fields || shape.element ? 0 : -1}
            onClick={() => setValue(inner, undefined)}
          >
            ×
          </button>
        )}
        {hint && <small class="hint">{hint}</small>}
      </fieldset>
    );
  };
  return (
    <div class={`fields ${style}`}>
      {[...known, ...others].filter(({ name }) => name !== except).map(row)}
    </div>
  );
}
