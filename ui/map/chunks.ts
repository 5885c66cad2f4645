import type { ArtLayer } from "./art.ts";
import type { Brush } from "./brush.ts";
import { Chunk, type Place } from "./chunk.ts";

/** Chunks are dropped, the longest unseen first, while there are more than this… */
const KEPT_CHUNKS = 128;
/** …and they have been out of sight for so many calls. A frame makes one for each set of layers. */
const UNSEEN_CALLS = 16;
/** A call starts on no other band once it has painted so many tiles. */
const TILES_PER_CALL = 4096;

/** The chunks of one map that are kept, and the order in which they are painted. */
export class Chunks {
  readonly #brush: Brush;
  /** From the longest unseen. */
  readonly #kept = new Map<string, { chunk: Chunk; seenAt: number }>();
  readonly #shown: Chunk[] = [];
  #calls = 0;

  constructor(brush: Brush) {
    this.#brush = brush;
  }

  /** The chunk of some layers at a place, which is in sight in this call. */
  show(sheet: readonly ArtLayer[], place: Place): Chunk {
    const key = keyOf(sheet, place), chunk = this.#kept.get(key)?.chunk ?? this.#make(sheet, place);
    this.#kept.delete(key);
    this.#kept.set(key, { chunk, seenAt: this.#calls });
    this.#shown.push(chunk);
    return chunk;
  }

  /** Ends a call: paints what is in sight, the longest due first. False if some has to wait. */
  paint(nowMs: number): boolean {
    const due = this.#shown.splice(0)
      .flatMap((chunk) => chunk.dueAt(nowMs).map((band) => ({ chunk, band })))
      .sort((a, b) => a.band.untilMs - b.band.untilMs || 0);
    let tiles = 0, done = 0;
    for (; done < due.length && tiles < TILES_PER_CALL; done++) {
      tiles += due[done].chunk.paint(due[done].band, nowMs);
    }
    this.#calls++;
    this.#forget();
    return done === due.length;
  }

  /** Has every chunk painted again, when it is next in sight. */
  outdate(): void {
    for (const { chunk } of this.#kept.values()) chunk.outdate();
  }

  /** It starts as the coarser one or the four finer ones, so that a zoom leaves no holes. */
  #make(sheet: readonly ArtLayer[], place: Place): Chunk {
    const chunk = new Chunk(this.#brush, sheet, place), { column, row, zoom, smooth } = place;
    const find = (column: number, row: number, zoom: number) =>
      this.#kept.get(keyOf(sheet, { column, row, zoom, smooth }))?.chunk;
    const coarser = find(column >> 1, row >> 1, zoom / 2);
    const finer = [0, 1, 2, 3].map((i) => find(2 * column + i % 2, 2 * row + (i >> 1), 2 * zoom));
    for (const other of coarser ? [coarser] : finer) if (other) chunk.borrow(other);
    return chunk;
  }

  #forget(): void {
    for (const [key, { chunk, seenAt }] of this.#kept) {
      if (this.#kept.size <= KEPT_CHUNKS || this.#calls - seenAt <= UNSEEN_CALLS) return;
      this.#kept.delete(key);
      chunk.discard();
    }
  }
}

function keyOf(sheet: readonly ArtLayer[], { column, row, zoom, smooth }: Place): string {
  return `${sheet.map(({ layer }) => layer)} ${column} ${row} ${zoom} ${smooth}`;
}
