// The page's side of server/api.hpp.
import { signal } from "@preact/signals";

import { parse, stringify } from "./json";

export class HttpError extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

/** Whether `holm editor` answered the last request. */
export const isServed = signal(true);

async function exchange(route: string, request?: RequestInit): Promise<unknown> {
  const response = await fetch(`api/${route}`, request).catch(() => undefined);
  isServed.value = response !== undefined && response.status !== 403;
  if (!response) throw new Error("holm editor has ended");
  if (response.status === 413 || response.status === 414)
    throw new Error("that is too long for the editor");
  const answer = parse(await response.text());
  if (!response.ok) throw new HttpError((answer as { error: string }).error, response.status);
  return answer;
}

export async function get<T>(
  route: string,
  query: Record<string, string | number> = {},
): Promise<T> {
  const pairs = Object.entries(query).map(([key, value]) => [key, String(value)]);
  return (await exchange(`${route}?${new URLSearchParams(pairs).toString()}`)) as T;
}

export async function post<T>(route: string, body: object = {}): Promise<T> {
  return (await exchange(route, { method: "POST", body: stringify(body) })) as T;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
