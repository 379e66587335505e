// A component or a resource, as a form.
import type { JSX } from "preact";

import { bindMember, bindSubject } from "../form/binding";
import { Fields } from "../form/value";
import { anything, type Shape } from "../shapes";
import type { LiveValue } from "./live_value";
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

interface Props {
  run: Run;
  subject: LiveValue;
  type: string;
}

export function ValueForm({ run, subject, type }: Props): JSX.Element | null {
  const described = run.description.value?.types.find(({ name }) => name === type);
  if (!described) return null;
  const binding = bindMember(bindSubject(subject, anything), type, shapeOf(described.shape), true);
  return <Fields binding={binding} class="form" />;
}
