// One run of the game, from the moment that it is found until it ends.
import { signal } from "@preact/signals";

import { get, post } from "../api";
import type { JsonObject } from "../json";
import { notify } from "../widgets/notices";
import type { Description, LogLine, Page, Status } from "./types";

const mostLines = 5000;
/** In milliseconds, how long a game may show no life before the user is told. */
const patience = 3000;

function decode(base64: string): string {
  return new TextDecoder().decode(Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)));
}

export class Run {
  readonly status = signal<Status | undefined>(undefined);
  readonly description = signal<Description | undefined>(undefined);
  readonly log = signal<LogLine[]>([]);
  /** By system, the mean milliseconds of its latest runs. */
  readonly timings = signal(new Map<string, number>());
  /** Rises with each order, after which views look again. */
  readonly orders = signal(0);
  /** It has not answered for a while. */
  readonly isSilent = signal(false);
  /** It answers and is not paused, but has been at one tick for a while. */
  readonly isStalled = signal(false);
  private describedBuilds: string | undefined;
  private isRefreshing = false;
  private silence: number | undefined;
  private lastProgress = 0;

  constructor(readonly pid: number) {}

  entities(search: string, from: number, limit: number): Promise<Page> {
    return this.read("entities", { search, from, limit });
  }

  async resource(type: string): Promise<JsonObject | undefined> {
    const scene = await this.read<{ resources: Record<string, JsonObject> }>("resource", { type });
    return scene.resources[type];
  }

  async order<T>(route: string, body: object = {}): Promise<T> {
    const answer = await post<T>(`live/${route}`, { pid: this.pid, ...body });
    this.orders.value += 1;
    this.take(await this.read<Status>("status"));
    return answer;
  }

  /** Does nothing while an earlier call waits for the game. */
  async refresh(): Promise<void> {
    if (this.isRefreshing) return;
    this.isRefreshing = true;
    this.silence ??= setTimeout(() => (this.isSilent.value = true), patience);
    await this.readAll().finally(() => (this.isRefreshing = false));
  }

  private async readAll(): Promise<void> {
    const isFirst = this.status.value === undefined;
    const status = await this.read<Status>("status");
    this.take(status);
    const after = this.log.value.at(-1)?.number ?? 0;
    const { lines } = await this.read<{ lines: LogLine[] }>("log", { after });
    for (const line of lines) {
      line.text = decode(line.text);
      if (line.kind === "KIND_FAULT" && !isFirst) notify(line.text.split("\n", 1).join(), true);
    }
    if (lines.length) this.log.value = [...this.log.value, ...lines].slice(-mostLines);
    clearTimeout(this.silence);
    this.silence = undefined;
    this.isSilent.value = false;
    // Unlike the status, this waits for a debugger.
    this.describe(status).catch(() => (this.describedBuilds = undefined));
  }

  private async describe({ plugins }: Status): Promise<void> {
    const builds = plugins.map(({ name, swaps }) => `${name} ${swaps}`).join();
    if (builds === this.describedBuilds) return;
    this.describedBuilds = builds;
    this.description.value = await this.read<Description>("description");
  }

  private read<T>(route: string, query: Record<string, string | number> = {}): Promise<T> {
    return get<T>(`live/${route}`, { pid: this.pid, ...query });
  }

  private take(status: Status): void {
    const before = new Map(this.status.value?.systems.map((system) => [system.name, system]));
    const timings = new Map(this.timings.value);
    for (const { name, finished_runs, run_seconds } of status.systems) {
      const old = before.get(name);
      const runs = Number(finished_runs) - Number(old?.finished_runs ?? 0);
      const seconds = run_seconds - (old?.run_seconds ?? 0);
      if (runs > 0 && seconds >= 0) timings.set(name, (1000 * seconds) / runs);
    }
    this.timings.value = timings;
    const last = this.status.value;
    if (status.paused || last?.paused || status.tick !== last?.tick)
      this.lastProgress = performance.now();
    const tickTime = 1000 / ((this.description.value?.plan.tick_rate ?? 60) * status.time_scale);
    this.isStalled.value = performance.now() - this.lastProgress > patience + tickTime;
    this.status.value = status;
  }
}
