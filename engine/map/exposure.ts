import type { Vec2 } from "../math/numbers.ts";
import { entryOf } from "./outliner.ts";

/** In pixels: how far outside an edge it is probed, and how near a corner counts as on it. */
const HAIR = 1 / 64;

/** A straight piece of an outline, which has its solid to the right. */
export type Edge = readonly [from: Vec2, to: Vec2];

/** Tells which parts of outlines lie in the open, where some of them overlap or touch. */
export class Exposure {
  readonly #bandHeight: number;
  /** The edges that reach into each horizontal band. */
  readonly #bands = new Map<number, Edge[]>();

  constructor(outlines: readonly Vec2[][], bandHeight: number) {
    this.#bandHeight = bandHeight;
    for (const edge of outlines.flatMap(edgesOf)) {
      for (const band of this.#bandsOf(edge)) entryOf(this.#bands, band, () => []).push(edge);
    }
  }

  /** The pieces of an outline that are in no solid; `undefined` if nothing meets it at all. */
  piecesOf(outline: Vec2[]): Edge[] | undefined {
    let isMet = false;
    const pieces: Edge[] = [];
    for (const edge of edgesOf(outline)) {
      const cuts = [0, ...this.#cutsOf(edge), 1];
      let start: number | undefined;
      cuts.forEach((cut, i) => {
        const isOpen = cut < 1 && this.#isOpen(edge, (cut + cuts[i + 1]) / 2);
        isMet ||= cut < 1 && (cut > 0 || !isOpen);
        if (isOpen) start ??= cut;
        else if (start !== undefined) {
          pieces.push([along(edge, start), along(edge, cut)]);
          start = undefined;
        }
      });
    }
    return isMet ? pieces : undefined;
  }

  /** Where other edges cross or end on an edge, between its ends, as shares of its length. */
  #cutsOf(edge: Edge): number[] {
    const [from, to] = edge, dx = to.x - from.x, dy = to.y - from.y, length = lengthOf(edge);
    const left = Math.min(from.x, to.x) - HAIR, right = Math.max(from.x, to.x) + HAIR;
    const sideOf = ({ x, y }: Vec2) => (dx * (y - from.y) - dy * (x - from.x)) / length;
    const cuts = new Set<number>();
    for (const band of this.#bandsOf(edge)) {
      for (const other of this.#bands.get(band) ?? []) {
        const a = other[0], b = other[1];
        if (Math.max(a.x, b.x) < left || Math.min(a.x, b.x) > right) continue;
        const sideA = sideOf(a), sideB = sideOf(b);
        // Each corner starts some edge, so the ends need no test of their own.
        const crosses = sideA * sideB < 0, touches = Math.abs(sideA) < HAIR;
        if (!crosses && !touches) continue;
        const { x, y } = touches ? a : along(other, sideA / (sideA - sideB));
        const distance = (dx * (x - from.x) + dy * (y - from.y)) / length;
        if (distance > HAIR && distance < length - HAIR) cuts.add(distance / length);
      }
    }
    return [...cuts].sort((a, b) => a - b);
  }

  /** Whether the outlines' winding number is 0, just to the left of a place on an edge. */
  #isOpen(edge: Edge, share: number): boolean {
    const [from, to] = edge, at = along(edge, share), out = HAIR / lengthOf(edge);
    const x = at.x - (to.y - from.y) * out, y = at.y + (to.x - from.x) * out;
    let winding = 0;
    for (const other of this.#bands.get(Math.floor(y / this.#bandHeight)) ?? []) {
      const a = other[0], b = other[1];
      if (a.y > y !== b.y > y && a.x + (y - a.y) / (b.y - a.y) * (b.x - a.x) > x) {
        winding += a.y > y ? 1 : -1;
      }
    }
    return winding === 0;
  }

  #bandsOf([from, to]: Edge): number[] {
    const first = Math.floor((Math.min(from.y, to.y) - HAIR) / this.#bandHeight);
    const last = Math.floor((Math.max(from.y, to.y) + HAIR) / this.#bandHeight);
    return Array.from({ length: last - first + 1 }, (_, i) => first + i);
  }
}

export function lengthOf([from, to]: Edge): number {
  const dx = to.x - from.x, dy = to.y - from.y;
  return Math.sqrt(dx * dx + dy * dy);
}

/** The point at a share of the way along an edge. */
export function along([from, to]: Edge, share: number): Vec2 {
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

function edgesOf(outline: Vec2[]): Edge[] {
  return outline.map((from, i) => [from, outline[(i + 1) % outline.length]]);
}
