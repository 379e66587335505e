// A component or a resource, as a form.
import type { JSX } from "preact";

import { type Binding, Form } from "../form/binding";
import { Fields } from "../form/value";
import { isObject, type JsonObject, member, same, type Slot, stringify } from "../json";
import { anything, type Shape } from "../shapes";
import type { Run } from "./run";
import type { TypeShape } from "./types";

function shapeOf({ kind, count, element, fields, enumerators }: TypeShape): Shape {
  switch (kind) {
    case "KIND_BOOL":
      return { kind: "boolean" };
    case "KIND_F32":
    case "KIND_F64":
      return { kind: "number" };
    case "KIND_STRING":
      return { kind: "string" };
    case "KIND_ENTITY":
      return { kind: "entity" };
    case "KIND_ENUM":
      return { kind: "enum", choices: enumerators.map(({ name }) => name) };
    case "KIND_LIST":
      return { kind: "list", element: element && shapeOf(element) };
    case "KIND_ARRAY":
      return {
        kind: "list",
        element: element && shapeOf(element),
        minItems: count,
        maxItems: count,
      };
    case "KIND_STRUCT":
      return {
        kind: "object",
        fields: fields.map(({ name, shape }) => ({ name, required: true, shape: shapeOf(shape) })),
      };
    default:
      return { kind: "integer" };
  }
}

/** Only the fields that differ, so that the game's own changes to the others stay. */
function difference(old: Slot, wanted: Slot): Slot {
  if (!isObject(wanted)) return wanted;
  return Object.fromEntries(
    Object.entries(wanted)
      .filter(([name, value]) => !same(member(old, name), value))
      .map(([name, value]) => [name, difference(member(old, name), value) ?? null]),
  );
}

interface Props {
  run: Run;
  type: string;
  entity?: string;
  /** As last seen. */
  value: JsonObject;
  load: () => Promise<Slot>;
}

export function ValueForm({ run, type, entity, value, load }: Props): JSX.Element {
  const described = run.description.value?.types.find(({ name }) => name === type);
  const binding: Binding = {
    shape: described ? shapeOf(described.shape) : anything,
    value,
    path: [type],
    isRequired: true,
    update: async (edit) => {
      const old = (await load()) ?? value;
      await run.order("set", { entity, field: type, json: stringify(difference(old, edit(old))) });
    },
  };
  return (
    <Form.Provider value={{ problems: [], isLive: true }}>
      <Fields binding={binding} class="form" />
    </Form.Provider>
  );
}
