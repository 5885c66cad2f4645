import type { BodyId, JointId, ShapeId } from "../physics/definitions.ts";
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
export const NONE = 0 as RowHandle & BodyId & ShapeId & JointId;
