import type { Block } from "../../state/block.ts";
import { PAGE_SHIFT, Stamps } from "../../state/pages.ts";
import type { Sheet } from "./format.ts";

/** Some indices of a region's rows, in rising order. */
export class Indices {
  readonly items: Int32Array;
  count = 0;

  constructor(capacity: number) {
    this.items = new Int32Array(capacity);
  }

  push(index: number): void {
    this.items[this.count++] = index;
  }
}

/** Finds the rows of one region in which a view differs from its target. */
export class RowFinder {
  readonly sheet: Sheet;
  readonly #view: Block;
  /** Of a paged region, the stamps that both had when they were last made equal. */
  readonly #equalAt: { readonly view: Stamps; readonly target: Stamps } | undefined;
  readonly #isSuspect: Uint8Array;

  constructor(view: Block, sheet: Sheet) {
    const { capacity } = sheet.region;
    this.sheet = sheet;
    this.#view = view;
    this.#equalAt = sheet.stamps && { view: new Stamps(capacity), target: new Stamps(capacity) };
    this.#isSuspect = new Uint8Array(this.#equalAt?.view.changed.length ?? 0);
  }

  /** Lists the rows that are to be written, and those of `slots` that are to be emptied. */
  find(target: Block, changed: Indices, gone: Indices): void {
    const { region, stamps } = this.sheet, equalAt = this.#equalAt;
    const extent = Math.max(this.#view.words[region.countAt], target.words[region.countAt]);
    changed.count = gone.count = 0;
    if (!equalAt) return this.#findAmong(target, 0, extent, changed, gone);
    const pages = this.#suspect(equalAt.view, stamps!) +
      this.#suspect(equalAt.target, target.stampsOf(region));
    if (pages === 0) return;
    const isSuspect = this.#isSuspect;
    for (let page = isSuspect.indexOf(1), end = 0; page >= 0; page = isSuspect.indexOf(1, end)) {
      for (end = page; end < isSuspect.length && isSuspect[end] === 1; end++) isSuspect[end] = 0;
      const last = Math.min(end << PAGE_SHIFT, extent);
      this.#findAmong(target, page << PAGE_SHIFT, last, changed, gone);
    }
  }

  /** Notes that the view has been made equal to the target. */
  noteEqual(): void {
    this.#equalAt?.view.catchUp(this.sheet.stamps!);
  }

  #suspect(known: Stamps, now: Stamps): number {
    const count = known.catchUp(now);
    for (let i = 0; i < count; i++) this.#isSuspect[known.changed[i]] = 1;
    return count;
  }

  #findAmong(target: Block, first: number, end: number, changed: Indices, gone: Indices): void {
    const { region: { base, stride, countAt }, kind } = this.sheet, isSlotted = kind === "slots";
    const from = this.#view.words, to = target.words, had = from[countAt], has = to[countAt];
    for (let index = first; index < end; index++) {
      const row = base + index * stride;
      if (index >= has || isSlotted && to[row] <= 0) {
        if (isSlotted && index < had && from[row] > 0) gone.push(index);
      } else if (index >= had || !isSameRow(from, to, row, row + stride)) changed.push(index);
    }
  }
}

function isSameRow(from: Int32Array, to: Int32Array, at: number, end: number): boolean {
  while (at < end && from[at] === to[at]) at++;
  return at === end;
}
