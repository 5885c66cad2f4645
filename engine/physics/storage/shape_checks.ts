/**
 * What a shape's definition may hold, and the rows that it takes. Each check throws an error that
 * names the limit, and changes no world.
 *
 * @module
 */
import type { Filter, ShapeDefinition } from "../definitions.ts";
import { countEdges, draftShape } from "./geometry.ts";
import { MAX_EXTENT, MAX_POSITION, MAX_SPEED } from "./limits.ts";
import { UNIT } from "./numbers.ts";
import { BODY_IS, MATERIAL_ONE } from "./tables.ts";
import { checkBoolean, checkFixed, checkInteger, checkObject, checkUser } from "./validation.ts";

/** The rows of the shapes' table that a definition takes. */
export function shapeRows(shape: ShapeDefinition): number {
  return shape.type === "chain" ? countEdges(shape) : 1;
}

/** The rows of the polygons' table that a definition takes. */
export function polygonRows(shape: ShapeDefinition): number {
  return shape.type === "polygon" || shape.type === "box" && shape.angle ? 1 : 0;
}

/** Throws unless a body with these flags can have this shape. */
export function checkShape(shape: ShapeDefinition, bodyFlags: number): void {
  checkGeometry(shape, bodyFlags);
  checkDensity(shape.density ?? 0);
  checkFriction(shape.friction ?? 0);
  checkRestitution(shape.restitution ?? 0);
  checkSurfaceSpeed(shape.surfaceSpeed ?? 0);
  checkBoolean("A shape's enabled", shape.enabled ?? true);
  checkFilter(shape);
  checkUser(shape.user);
}

/** The same, for its geometry alone. */
export function checkGeometry(shape: ShapeDefinition, bodyFlags: number): void {
  checkObject("A shape", shape);
  const dynamic = (bodyFlags & BODY_IS.DYNAMIC) !== 0;
  if (dynamic && (shape.type === "segment" || shape.type === "chain")) refuseMassless(shape.type);
  for (let edge = shapeRows(shape) - 1; edge >= 0; edge--) {
    draftShape(shape, edge, dynamic ? MAX_EXTENT : MAX_POSITION);
  }
}

/** Throws the error for a line on a dynamic body. */
export function refuseMassless(type: "segment" | "chain"): never {
  throw new TypeError(`A dynamic body cannot have a ${type}, which has no mass. Use capsules.`);
}

/** Returns `density` unless it is negative. */
export function checkDensity(density: number): number {
  return checkFixed("A shape's density", density, 0);
}

/** Returns `friction` as a `MATERIAL` holds it, if it is from 0 to 15. */
export function checkFriction(friction: number): number {
  return toMaterial(checkFixed("A shape's friction", friction, 0, 15 * UNIT));
}

/** Returns `restitution` as a `MATERIAL` holds it, if it is from 0 to 1. */
export function checkRestitution(restitution: number): number {
  return toMaterial(checkFixed("A shape's restitution", restitution, 0, UNIT));
}

/** Returns `speed` if it is within ±256 m/s. */
export function checkSurfaceSpeed(speed: number): number {
  return checkFixed("A shape's surfaceSpeed", speed, -MAX_SPEED, MAX_SPEED);
}

/** Throws unless each part fits 16 bits. A mask may be negative, as `~bits` is. */
export function checkFilter(filter: Filter): void {
  checkObject("A filter", filter);
  checkInteger("A shape's category", filter.category ?? 0, 0, 0xffff);
  checkInteger("A shape's mask", filter.mask ?? 0, -0x10000, 0xffff);
  checkInteger("A shape's group", filter.group ?? 0, 0, 0xffff);
}

/** A friction or a restitution, as a `MATERIAL` holds it. */
export function toMaterial(value: number): number {
  return Math.round(value * (MATERIAL_ONE / UNIT));
}
