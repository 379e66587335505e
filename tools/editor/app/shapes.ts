// What a form is made from. server/content/shape_json.cpp makes it of a schema, and live/shapes.ts of a type.
import { isObject, type Json, type Slot } from "./json";

export interface Shape {
  kind:
    | "any"
    | "boolean"
    | "integer"
    | "number"
    | "string"
    | "enum"
    | "ref"
    | "asset"
    | "condition"
    | "effects"
    | "list"
    | "map"
    | "object"
    | "entity";
  title?: string;
  description?: string;
  collection?: string;
  choices?: Json[];
  default?: Json;
  minimum?: number;
  maximum?: number;
  minItems?: number;
  maxItems?: number;
  element?: Shape;
  key?: Shape;
  fields?: Field[];
}

export interface Field {
  name: string;
  required: boolean;
  shape: Shape;
}

export const anything: Shape = { kind: "any" };

/** What a new value begins as. */
export function startingValue(shape: Shape): Json {
  if (shape.default !== undefined) return shape.default;
  if (shape.choices?.[0] !== undefined) return shape.choices[0];
  switch (shape.kind) {
    case "any":
    case "entity":
      return null;
    case "boolean":
      return false;
    case "integer":
    case "number":
      return Math.min(Math.max(0, shape.minimum ?? 0), shape.maximum ?? Infinity);
    case "effects":
      return [];
    case "list":
      return Array.from({ length: Math.min(shape.minItems ?? 0, 100) }, () =>
        startingValue(shape.element ?? anything),
      );
    case "map":
    case "object":
      return Object.fromEntries(
        (shape.fields ?? [])
          .filter((field) => field.required)
          .map((field) => [field.name, startingValue(field.shape)]),
      );
    default:
      return "";
  }
}

/** Whether the shape's own widget can show the value without hiding any of it. */
export function suits(shape: Shape, value: Slot): boolean {
  if (value === undefined || value === null) return true;
  switch (shape.kind) {
    case "any":
    case "enum":
    case "integer":
    case "number":
      return true;
    case "boolean":
      return typeof value === "boolean";
    case "effects":
    case "list":
      return Array.isArray(value);
    case "map":
    case "object":
      return isObject(value);
    default:
      return typeof value === "string";
  }
}
