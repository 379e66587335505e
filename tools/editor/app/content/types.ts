// What server/content/content_views.cpp writes.
import type { JsonObject, Path } from "../json";
import type { Shape } from "../shapes";

export interface Place {
  file?: string;
  line?: number;
  record?: { collection: string; id: string; path: Path };
}

export interface Diagnostic extends Place {
  message: string;
  warning: boolean;
}

export interface Collection {
  name: string;
  package: string;
  count: number;
  /** Those that a new record can go to. */
  files: string[];
  shape: Shape;
}

export interface AddOn {
  package: string;
  name: string;
  url: string;
}

export interface Game {
  name: string;
  folder: string;
  revision: number;
  collections: Collection[];
  effects: { name: string; shape: Shape }[];
  assets: string[];
  problems: Diagnostic[];
  problem_count: number;
  panels: AddOn[];
  effect_editors: AddOn[];
  undo: string;
  redo: string;
}

export interface Listed {
  collection: string;
  id: string;
  label: string;
}

export interface Opened extends Place {
  value: JsonObject;
  version: string;
  /** Why its own file cannot be changed. */
  locked: string | null;
  open_fields: string[];
  uses: Place[];
  use_count: number;
  problems: Diagnostic[];
}

export interface Outcome {
  name: string;
  collection: string;
  /** Empty if the record is gone. */
  id: string;
  files: string[];
}
