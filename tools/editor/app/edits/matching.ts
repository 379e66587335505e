// Which items of a list are still the same ones, after another program has changed it.
//
// Nothing in the data says so, and a wrong guess would send an edit to another item. So an item
// that might be either of two is matched with neither.
import { canonical, isObject, type Json, member, same, type Slot } from "../json";

/** How far away a likelier partner is looked for, which keeps the work linear. */
const reach = 8;

function indicesBy(names: (string | undefined)[]): Map<string, number[]> {
  const groups = new Map<string, number[]>();
  names.forEach((name, at) => {
    if (name === undefined) return;
    if (!groups.has(name)) groups.set(name, []);
    groups.get(name)?.push(at);
  });
  return groups;
}

/** An item in which this changes has become another. */
function sortOf(item: Json): string {
  if (!isObject(item)) return Array.isArray(item) ? "list" : "scalar";
  return canonical([member(item, "id") ?? null, member(item, "kind") ?? null]);
}

function similarity(old: Slot, fresh: Slot): number {
  if (Array.isArray(old) && Array.isArray(fresh))
    return old.filter((each, at) => same(each, fresh[at])).length;
  if (!isObject(old)) return 0;
  return Object.entries(old).filter(([name, each]) => same(each, member(fresh, name))).length;
}

class Matching {
  /** By new index, the old one. */
  readonly sources = new Map<number, number>();
  private readonly targets = new Map<number, number>();
  private readonly doubtfulOld = new Set<number>();
  private readonly doubtfulFresh = new Set<number>();

  constructor(
    private readonly old: Json[],
    private readonly fresh: Json[],
  ) {}

  pairEqual(): void {
    const before = indicesBy(this.old.map(canonical));
    const after = indicesBy(this.fresh.map(canonical));
    const keepsLength = this.old.length === this.fresh.length;
    const isReordered = [...before].every(([text, ats]) => after.get(text)?.length === ats.length);
    for (const [text, olds] of before) {
      const news = after.get(text) ?? [];
      if (news.length === 0) continue;
      // Among numbers that change in place, one may well take the value that another had.
      const mayBeChance = keepsLength && !isReordered && /^[-\d]/.test(text);
      if (olds.length === news.length && !mayBeChance) {
        olds.forEach((from, nth) => this.pair(from, news[nth] ?? from));
        continue;
      }
      const places = new Set(keepsLength ? news : []);
      for (const at of olds) if (places.has(at)) this.pair(at, at);
      // With no equal item left over on the other side, this one has changed in place.
      if (olds.every((at) => this.targets.has(at)) || news.every((at) => this.sources.has(at)))
        continue;
      for (const at of olds) this.doubtfulOld.add(at);
      for (const at of news) this.doubtfulFresh.add(at);
    }
  }

  /** In order, where as many of one sort follow the same unchanged item as did before. */
  pairChanged(): void {
    const before = this.unpaired(this.old, (at) => this.targets.get(at));
    const after = this.unpaired(this.fresh, (at) => (this.sources.has(at) ? at : undefined));
    for (const [place, olds] of before) {
      const news = after.get(place) ?? [];
      if (news.length !== olds.length) continue;
      olds.forEach((from, nth) => {
        const to = news[nth] ?? from;
        if (this.doubtfulOld.has(from) || this.doubtfulFresh.has(to)) return;
        const near = (ats: number[]) => ats.slice(Math.max(0, nth - reach), nth + reach);
        const own = similarity(this.old[from], this.fresh[to]);
        const hasBetterMatch =
          near(news).some((other) => similarity(this.old[from], this.fresh[other]) > own) ||
          near(olds).some((other) => similarity(this.old[other], this.fresh[to]) > own);
        if (!hasBetterMatch) this.pair(from, to);
      });
    }
  }

  private unpaired(
    items: Json[],
    newIndexOf: (at: number) => number | undefined,
  ): Map<string, number[]> {
    let follows = -1;
    return indicesBy(
      items.map((item, at) => {
        const paired = newIndexOf(at);
        follows = paired ?? follows;
        return paired === undefined ? `${follows} ${sortOf(item)}` : undefined;
      }),
    );
  }

  private pair(from: number, to: number): void {
    this.sources.set(to, from);
    this.targets.set(from, to);
  }
}

/** By index in `fresh`, the index that the item had in `old`. */
export function matchItems(old: Json[], fresh: Json[]): Map<number, number> {
  const matching = new Matching(old, fresh);
  matching.pairEqual();
  matching.pairChanged();
  return matching.sources;
}
