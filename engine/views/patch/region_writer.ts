import { CONTACT } from "../../physics/storage/tables.ts";
import type { Block } from "../../state/block.ts";
import type { Region } from "../../state/layout.ts";
import { type BitWriter, countBits } from "./bits.ts";
import { gapOrder, insertRows, removeRows, resize, type Sheet } from "./format.ts";
import { Indices, type RowFinder } from "./row_finder.ts";
import type { RowPair, RowWriter } from "./row_writer.ts";

/** A new row is coded against the best of so many rows on each side, and of as many that go. */
const MODELS = 8;
/** Rows that are searched for those, on each side. */
const MAX_REACH = 64;

/** Told of bits that a region took: for a column of a row that the view had, or else for none. */
export type RegionMeter = (region: Region, cause: number | "came" | "went", bits: number) => void;

/**
 * Codes what a view's regions lack, and mends them as a reader will. For each that differs:
 *
 * - of a list, the rows that go and the places of those that come; of plain rows, their count;
 * - the rows that change, each against itself or against a model, which is another of the view's;
 * - of slots, the rows that go. They come last, since the view's own spawn is the best model for
 *   the true one, which differs from it only in its place.
 */
export class RegionWriter {
  meter: RegionMeter | undefined;
  readonly #view: Block;
  readonly #bits: BitWriter;
  readonly #rows: RowWriter;
  readonly #shapeMask: number;
  readonly #changed: Indices;
  readonly #gone: Indices;
  readonly #pair: RowPair;
  /** The best model so far for the row in hand, and its cost. */
  #model = 0;
  #modelBits = 0;

  /** `shapeMask` takes a shape's index from its handle. */
  constructor(
    view: Block,
    { bits, rows }: { bits: BitWriter; rows: RowWriter },
    shapeMask: number,
  ) {
    const most = Math.max(...view.layout.regions.map(({ capacity }) => capacity));
    this.#view = view;
    this.#bits = bits;
    this.#rows = rows;
    this.#shapeMask = shapeMask;
    this.#changed = new Indices(most);
    this.#gone = new Indices(most);
    this.#pair = { from: view.words, fromAt: 0, to: view.words, toAt: 0, size: 0 };
  }

  /** Makes the regions of `finders` equal to those of `target`, but for what settling does. */
  write(finders: readonly RowFinder[], target: Block): void {
    const bits = this.#bits, changed = this.#changed, gone = this.#gone, { words } = this.#view;
    for (let i = 0, next = 0; i < finders.length; i++) {
      const finder = finders[i], { sheet } = finder, { region, kind } = sheet;
      const count = target.words[region.countAt];
      finder.find(target, changed, gone);
      if (changed.count + gone.count === 0) {
        if (kind === "slots" || count === words[region.countAt]) continue;
      }
      bits.flag(true);
      bits.count(i - next);
      next = i + 1;
      if (kind === "list") {
        this.#splice(region, target);
        finder.find(target, changed, gone);
      } else if (kind === "rows") {
        bits.count(count);
        resize(this.#view, sheet, count);
      }
      this.#writeRows(sheet, target);
      if (kind === "slots") this.#writeGone(sheet);
      finder.noteEqual();
    }
    bits.flag(false);
  }

  /** Merges two lists of contacts, which are sorted by their shapes. */
  #splice(list: Region, target: Block): void {
    const view = this.#view, from = view.words, to = target.words, { base, stride, countAt } = list;
    const came = this.#changed,
      gone = this.#gone,
      mask = this.#shapeMask,
      start = this.#bits.length;
    came.count = gone.count = 0;
    for (let i = 0, j = 0; i < from[countAt] || j < to[countAt];) {
      const a = base + i * stride, b = base + j * stride;
      const order = i === from[countAt] ? 1 : j === to[countAt] ? -1 : (
        (from[a + CONTACT.SHAPE_A] & mask) - (to[b + CONTACT.SHAPE_A] & mask) ||
        (from[a + CONTACT.SHAPE_B] & mask) - (to[b + CONTACT.SHAPE_B] & mask)
      );
      if (order < 0) gone.push(i);
      if (order > 0) came.push(j);
      if (order <= 0) i++;
      if (order >= 0) j++;
    }
    this.#writeIndices(gone, from[countAt]);
    removeRows(view, list, gone.items, gone.count);
    this.#writeIndices(came, from[countAt]);
    insertRows(view, list, came.items, came.count);
    this.meter?.(list, came.count > 0 ? "came" : "went", this.#bits.length - start);
  }

  #writeRows(sheet: Sheet, target: Block): void {
    const { region, kind, stamps } = sheet, { base, stride, countAt } = region, { meter } = this;
    const { words } = this.#view, { items, count } = this.#changed, bits = this.#bits;
    const pair = this.#pair;
    this.#writeIndices(this.#changed, words[countAt]);
    if (count > 0 && items[count - 1] >= words[countAt]) {
      resize(this.#view, sheet, items[count - 1] + 1);
    }
    this.#rows.beginRun();
    pair.to = target.words;
    pair.size = stride;
    for (let i = 0; i < count; i++) {
      const index = items[i], row = pair.toAt = base + index * stride, start = bits.length;
      const isNew = kind !== "record" && words[row] !== target.words[row];
      const model = isNew ? this.#findModel(region, index, i) : index;
      if (kind !== "record" && bits.flag(model !== index)) {
        bits.flag(model > index);
        bits.count(Math.abs(model - index) - 1, 1);
      }
      pair.fromAt = base + model * stride;
      this.#rows.onColumn = meter && !isNew ? this.#meterOf(sheet, index) : undefined;
      this.#rows.write(pair);
      if (isNew) meter?.(region, "came", bits.length - start);
      for (let at = row; at < row + stride; at++) words[at] = target.words[at];
      stamps?.touch(index);
    }
    this.#rows.onColumn = undefined;
  }

  #meterOf({ region, kind }: Sheet, index: number): RowWriter["onColumn"] {
    const first = kind === "record" ? index * region.stride : 0;
    return (column, bits) => this.meter!(region, first + column, bits);
  }

  /** The row of the view from which the `rank`th changed row is cheapest to code. */
  #findModel(region: Region, index: number, rank: number): number {
    const { words } = this.#view, { base, stride, countAt } = region, gone = this.#gone;
    this.#modelBits = 1 << 30;
    this.#tryModel(region, index, index);
    const first = Math.max(Math.min(rank - MODELS / 2, gone.count - MODELS), 0);
    for (let i = first; i < Math.min(first + MODELS, gone.count); i++) {
      this.#tryModel(region, index, gone.items[i]);
    }
    for (let step = -1; step <= 1; step += 2) {
      for (let reach = 1, tried = 0; reach <= MAX_REACH && tried < MODELS; reach++) {
        const other = index + step * reach;
        if (other < 0 || other >= words[countAt]) break;
        if (words[base + other * stride] <= 0) continue;
        this.#tryModel(region, index, other);
        tried++;
      }
    }
    return this.#model;
  }

  #tryModel({ base, stride }: Region, index: number, model: number): void {
    const naming = model === index ? 0 : 1 + countBits(Math.abs(model - index) - 1, 1);
    this.#pair.fromAt = base + model * stride;
    const bits = naming + this.#rows.estimate(this.#pair, this.#modelBits - naming);
    if (bits >= this.#modelBits) return;
    this.#model = model;
    this.#modelBits = bits;
  }

  #writeGone({ region, stamps }: Sheet): void {
    const { words } = this.#view, { base, stride, countAt } = region, { items, count } = this.#gone;
    const start = this.#bits.length;
    this.#writeIndices(this.#gone, words[countAt]);
    for (let i = 0; i < count; i++) {
      words.fill(0, base + items[i] * stride, base + (items[i] + 1) * stride);
      stamps?.touch(items[i]);
    }
    if (count > 0) this.meter?.(region, "went", this.#bits.length - start);
  }

  #writeIndices({ items, count }: Indices, extent: number): void {
    const order = gapOrder(extent, count);
    this.#bits.count(count);
    for (let i = 0, next = 0; i < count; next = items[i++] + 1) {
      this.#bits.count(items[i] - next, order);
    }
  }
}
