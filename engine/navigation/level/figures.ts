// Checks the figures that an author gives, and brings them to one form.
import { outOfRange, type Vec2 } from "../../math/numbers.ts";
import { checkMembers } from "../../members.ts";
import type { Figure, Figures } from "./definitions.ts";
import { edgesOf, grow, hullOf, isConvex, type Polygon, snap } from "./polygon.ts";

/** All within `radius` of where some rings wind round, in all, other than 0 times. */
export interface Region {
  readonly rings: readonly Polygon[];
  readonly radius: number;
}

/** Where some rings wind round, in all, other than 0 times. */
export interface Piece {
  readonly rings: readonly Polygon[];
  /** If it has one, its one ring is this convex polygon, grown by `reach` and bevelled. */
  readonly core: Polygon | undefined;
  readonly reach: number;
}

/** Metres from the origin, at most. Twice as much still fits a `Fixed`. */
export const MAX_METRES = 16384;

/** Throws unless a number is in a range. */
export function checkNumber(name: string, value: unknown, min: number, max: number): number {
  if (typeof value === "number" && value >= min && value <= max) return value;
  throw outOfRange(name, `a number from ${min} to ${max}`, value);
}

/** Throws unless a value is a list. */
export function checkList<T>(name: string, value: readonly T[]): readonly T[] {
  if (Array.isArray(value)) return value;
  throw outOfRange(name, "a list", value);
}

/** Throws unless a value is an object with no members but these. */
export function checkObject(name: string, value: object, names: readonly string[]): void {
  if (typeof value !== "object" || value === null || Array.isArray(value)) {
    throw outOfRange(name, `an object with ${names.join(", ")}`, value);
  }
  checkMembers(value, { of: name, names }, true);
}

/** A figure in metres, from numbers in which a metre is `unit`. Other members are let be. */
export function regionOf(name: string, figure: Figure, unit = 1): Region {
  const { x, y, width, height, radius, points } = (figure ?? {}) as Record<string, unknown>;
  const metres = (member: string, value: unknown, min = -MAX_METRES): number =>
    snap(checkNumber(name + member, value, min * unit, MAX_METRES * unit) / unit);
  if (points !== undefined) {
    const ring = checkList(`${name}.points`, points as Vec2[]).flatMap((point, i) => [
      metres(`.points[${i}].x`, point?.x),
      metres(`.points[${i}].y`, point?.y),
    ]);
    if (ring.length === 0) throw new RangeError(`${name} has no points. Give it at least one.`);
    return { rings: [ring], radius: metres(".radius", radius ?? 0, 0) };
  }
  if (radius === undefined && width === undefined && height === undefined) {
    throw new TypeError(`${name} needs { x, y, width, height }, { x, y, radius } or { points }.`);
  }
  const minX = metres(".x", x), minY = metres(".y", y);
  if (radius !== undefined) return { rings: [[minX, minY]], radius: metres(".radius", radius, 0) };
  return rectangle(
    minX,
    minY,
    minX + metres(".width", width, 0),
    minY + metres(".height", height, 0),
  );
}

/** One region for each figure, and last one for all the outlines. */
export function regionsOf(name: string, figures: Figures = []): Region[] {
  const regions: Region[] = [], rings: Polygon[] = [];
  checkList(name, figures).forEach((figure, i) => {
    if (Array.isArray(figure)) rings.push(...regionOf(`${name}[${i}]`, { points: figure }).rings);
    else regions.push(regionOf(`${name}[${i}]`, figure as Figure));
  });
  return rings.length > 0 ? [...regions, { rings, radius: 0 }] : regions;
}

export function rectangle(minX: number, minY: number, maxX: number, maxY: number): Region {
  return { rings: [[minX, minY, maxX, minY, maxX, maxY, minX, maxY].map(snap)], radius: 0 };
}

/** The rings of all that covers a region. */
export function ringsOf(region: Region): Polygon[] {
  return cover(region).flatMap(({ rings }) => rings);
}

/** Pieces that together cover all within `margin` of a region. */
export function cover({ rings, radius }: Region, margin = 0): Piece[] {
  const reach = radius + margin, bare = { rings, core: undefined, reach: 0 };
  const grown = (core: Polygon): Piece => ({ rings: [grow(core, reach)], core, reach });
  if (reach === 0) return [bare];
  if (rings.length === 1 && isConvex(rings[0])) return [grown(hullOf(rings[0]))];
  return [bare, ...rings.flatMap(edgesOf).map(grown)];
}
