import type { RowHandle } from "./table.ts";

/**
 * The handle that names nothing, for a row, a body, a shape or a joint. It is zero, so it is falsy.
 *
 * ```ts
 * import { assert } from "@std/assert";
 * import { type BodyId, NONE, type RowHandle } from "@tickwire/tickwire";
 *
 * const unit: { body: BodyId; target: RowHandle } = { body: NONE, target: NONE };
 * assert(unit.target === NONE && !unit.body);
 * ```
 */
export const NONE = 0 as RowHandle & {
  // The brands of the physics' handles, which this layer lies beneath.
  readonly __body: true;
  readonly __shape: true;
  readonly __joint: true;
};
