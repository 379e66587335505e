// The protocol's messages as JSON, in which 64-bit numbers are strings.
import type { JsonObject } from "../json";

export interface TypeShape {
  kind: string;
  count: number;
  element?: TypeShape;
  fields: { name: string; shape: TypeShape }[];
  enumerators: { name: string }[];
}

export interface Type {
  name: string;
  role: string;
  shape: TypeShape;
  attributes?: { name: string }[];
}

export interface Wave {
  stage: string;
  systems: string[];
}

export interface Description {
  types: Type[];
  plan: {
    systems: {
      name: string;
      declaration: { trigger: string };
      disabled: boolean;
      replaced_by: string;
      waits: { system: string; reason: string }[];
    }[];
    start: Wave[];
    tick: Wave[];
    frame: Wave[];
    warnings: string[];
    tick_rate: number;
  };
}

export interface Plugin {
  name: string;
  state: string;
  pid: number;
  language: string;
  restarts: string;
  swaps: string;
  skipped_runs: string;
  faults: string;
}

export interface Status {
  tick: string;
  entities: string;
  paused: boolean;
  time_scale: number;
  plugins: Plugin[];
  systems: { name: string; finished_runs: string; run_seconds: number }[];
}

export interface LogLine {
  number: string;
  plugin: string;
  kind: string;
  text: string;
  seconds: number;
}

export interface Entity {
  id: string;
  parent?: string | null;
  components: Record<string, JsonObject>;
}

export interface Page {
  matches: number;
  before: number;
  scene: { entities: Entity[] };
}
