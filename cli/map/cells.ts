// The cells of tile layers, in every encoding, and the rectangle that they cover.
import { Buffer } from "node:buffer";
import * as zlib from "node:zlib";
import { reasonOf } from "../../net/host/errors.ts";
import { type Entry, SAVE_AGAIN } from "./entry.ts";

/** A map's width and height in tiles, at most. */
export const MAX_SIDE = 2048;
/** The cells of all tile layers together, at most. */
export const MAX_CELLS = 2 ** 24;
/** The bits of a global tile id that are not flips. */
export const ID_BITS = 0x0fff_ffff;

type Unpacker = (bytes: Buffer, options: { maxOutputLength: number }) => Buffer;

const UNPACKERS = new Map<string, Unpacker>([
  ["zlib", zlib.inflateSync],
  ["gzip", zlib.gunzipSync],
  ["zstd", zlib.zstdDecompressSync],
]);

/** A rectangle of cells, from its upper left one. */
export interface Cells {
  readonly x: number;
  readonly y: number;
  readonly columns: number;
  readonly rows: number;
}

/** A part of a layer, with its global tile ids row by row from the top. */
export interface Chunk extends Cells {
  readonly gids: Uint32Array;
}

/** Reads tile layers, and keeps count of their cells. */
export class CellReader {
  #count = 0;

  /** A layer of a finite map is one chunk. */
  read(layer: Entry, { isInfinite }: { isInfinite: boolean }): Chunk[] {
    const data = layer.value("data") ?? "";
    const isEmpty = Array.isArray(data) ? data.length === 0 : `${data}`.trim() === "";
    const parts = layer.has("chunks") || isInfinite && isEmpty ? layer.list("chunks") : [layer];
    return parts.map((part) => {
      const x = part.whole("x", { min: -Infinity, fallback: 0 }), columns = part.whole("width");
      const y = part.whole("y", { min: -Infinity, fallback: 0 }), rows = part.whole("height");
      checkCells(this.#count += columns * rows, part);
      return { x, y, columns, rows, gids: gidsOf(part, layer, columns * rows) };
    });
  }
}

export function checkCells(count: number, entry: Entry): void {
  if (count <= MAX_CELLS) return;
  entry.fail(
    `The tile layers have over ${MAX_CELLS.toLocaleString("en")} cells, which is the limit. ` +
      "Merge layers, or make the map smaller.",
  );
}

/**
 * An infinite map keeps the size that it was made with, while its tiles fit in that: making a map
 * infinite then changes nothing. Otherwise it is as large as its tiles need.
 */
export function boundsOf(map: Entry, chunks: readonly Chunk[]): Cells {
  const isInfinite = map.flag("infinite"), min = isInfinite ? 0 : 1;
  const stated = {
    x: 0,
    y: 0,
    columns: map.whole("width", { min }),
    rows: map.whole("height", { min }),
  };
  let left = Infinity, top = Infinity, right = -Infinity, bottom = -Infinity;
  for (const chunk of isInfinite ? chunks : []) {
    forEachCell(chunk, (x, y) => {
      left = Math.min(left, x), top = Math.min(top, y);
      right = Math.max(right, x + 1), bottom = Math.max(bottom, y + 1);
    });
  }
  const fits = left >= 0 && top >= 0 && right <= stated.columns && bottom <= stated.rows;
  const bounds = fits ? stated : { x: left, y: top, columns: right - left, rows: bottom - top };
  if (bounds.columns <= MAX_SIDE && bounds.rows <= MAX_SIDE) return bounds;
  map.fail(
    `The map is ${bounds.columns} by ${bounds.rows} tiles, and the limit is ${MAX_SIDE} each way. ` +
      (isInfinite ? "Erase the tiles that lie far out." : "Make it smaller with Map > Resize Map."),
  );
}

/** A layer's global tile ids within `bounds`, row by row from the top. */
export function flatten(chunks: readonly Chunk[], { x, y, columns, rows }: Cells): Uint32Array {
  const gids = new Uint32Array(columns * rows);
  for (const chunk of chunks) {
    forEachCell(chunk, (atX, atY, gid) => {
      const column = atX - x, row = atY - y;
      if (column >= 0 && column < columns) gids[row * columns + column] = gid;
    });
  }
  return gids;
}

function forEachCell(chunk: Chunk, visit: (x: number, y: number, gid: number) => void): void {
  const { x, y, columns, gids } = chunk;
  for (let at = 0; at < gids.length; at++) {
    if (gids[at] & ID_BITS) visit(x + at % columns, y + Math.floor(at / columns), gids[at]);
  }
}

function gidsOf(part: Entry, layer: Entry, count: number): Uint32Array {
  const fail = (problem: string): never =>
    part.fail(`The layer ${JSON.stringify(layer.text("name"))} ${problem}`);
  const data = part.value("data") ?? [], encoding = layer.text("encoding") || "csv";
  let gids: ArrayLike<unknown>;
  if (Array.isArray(data)) gids = data;
  else if (encoding === "base64") gids = unpack(part.text("data"), layer, count, fail);
  else if (encoding === "csv") gids = part.text("data").split(/[\s,]+/).filter(Boolean).map(Number);
  else return fail(`has the encoding "${encoding}". Choose CSV or Base64 in Map Properties.`);
  if (gids.length !== count) {
    fail(`has ${gids.length} cells where it needs ${count}. ${SAVE_AGAIN}`);
  }
  return Uint32Array.from(gids, (gid, at) => {
    if (typeof gid === "number" && gid === gid >>> 0) return gid;
    return fail(`has no tile's number as its cell ${at + 1}. ${SAVE_AGAIN}`);
  });
}

function unpack(text: string, layer: Entry, count: number, fail: (why: string) => never): number[] {
  const compression = layer.text("compression"), unpacker = UNPACKERS.get(compression);
  if (compression && !unpacker) {
    fail(`has the compression "${compression}". Choose zlib, gzip or zstd in Map Properties.`);
  }
  try {
    const packed = Buffer.from(atob(text), "latin1");
    const bytes = unpacker?.(packed, { maxOutputLength: 4 * count + 4 }) ?? packed;
    return Array.from({ length: Math.ceil(bytes.length / 4) }, (_, i) => bytes.readUInt32LE(4 * i));
  } catch (error) {
    const reason = error instanceof RangeError ? "it has the wrong length" : reasonOf(error);
    return fail(`has damaged ${compression || "Base64"} data: ${reason}. ${SAVE_AGAIN}`);
  }
}
