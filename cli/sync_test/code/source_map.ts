import { Buffer } from "node:buffer";
import { decode, encode, type SourceMapSegment } from "@jridgewell/sourcemap-codec";
import type { Position } from "acorn";
import type { Place } from "../place.ts";
import type { Syntax } from "./syntax.ts";

const INLINE = "//# sourceMappingURL=data:application/json;base64,";

/** Text to put at an offset, in place of `deleted` characters. Neither holds a line break. */
export interface Edit {
  readonly offset: number;
  readonly position: Position;
  readonly text: string;
  readonly deleted: number;
}

/** Leads from a module's JavaScript back to what its author wrote. */
export class SourceMap {
  readonly #text: string;
  readonly #sources: string[];
  readonly #lines: SourceMapSegment[][] = [];

  /** Reads the map that Deno appends to compiled TypeScript. JavaScript maps to itself. */
  constructor(url: string, { text, tokens }: Syntax) {
    const start = text.lastIndexOf(INLINE);
    if (start >= (tokens.at(-2)?.end ?? 0)) {
      const map = JSON.parse(Buffer.from(text.slice(start + INLINE.length), "base64").toString());
      this.#text = text.slice(0, start);
      this.#sources = map.sources.map((source: string) => new URL(source, url).href);
      this.#lines = decode(map.mappings);
      return;
    }
    this.#text = text;
    this.#sources = [url];
    for (const { loc } of tokens) {
      const { line, column } = loc!.start;
      while (this.#lines.length < line) this.#lines.push([]);
      this.#lines[line - 1].push([column, 0, line - 1, column]);
    }
  }

  /** Where a position came from. Nowhere, for a helper that the compiler added. */
  placeOf({ line, column }: Position): Place | undefined {
    const segments = this.#lines[line - 1] ?? [];
    const segment = segments.findLast(([start]) => start <= column) ?? segments[0];
    if (!segment || segment.length === 1) return undefined;
    return { url: this.#sources[segment[1]], line: segment[2] + 1, column: segment[3] + 1 };
  }

  /**
   * The module with `edits` made, and with a map that keeps its stack traces true. Edits at one
   * offset are made in the order given.
   */
  apply(edits: readonly Edit[]): string {
    const sorted = edits.toSorted((a, b) => a.offset - b.offset);
    let text = "", copied = 0;
    for (const edit of sorted) {
      text += this.#text.slice(copied, edit.offset) + edit.text;
      copied = edit.offset + edit.deleted;
    }
    const byLine = Map.groupBy(sorted, ({ position }) => position.line - 1);
    const lines = this.#lines.map((segments, line) => shifted(segments, byLine.get(line) ?? []));
    const map = { version: 3, sources: this.#sources, names: [], mappings: encode(lines) };
    const encoded = Buffer.from(JSON.stringify(map)).toString("base64");
    return `${text}${this.#text.slice(copied)}\n${INLINE}${encoded}`;
  }
}

/** A line's segments, each moved along by the edits before it, and without their names. */
function shifted(segments: SourceMapSegment[], edits: readonly Edit[]): SourceMapSegment[] {
  let next = 0, shift = 0;
  return segments.map(([column, ...origin]) => {
    for (; next < edits.length && edits[next].position.column <= column; next++) {
      shift += edits[next].text.length - edits[next].deleted;
    }
    return [column + shift, ...origin.slice(0, 3)] as SourceMapSegment;
  });
}
