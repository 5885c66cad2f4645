/**
 * What a game hands to a query, in the units of `definitions.ts`.
 *
 * @module
 */
import type { Fixed } from "../math/fixed.ts";
import type { BodyId, ConvexDefinition } from "./definitions.ts";
import type { VectorOf } from "./fractions.ts";

/** Which shapes a query sees. */
export interface QueryFilter {
  /** The categories to see. All by default. */
  mask?: number;
  /** A body to see through, such as the one that is looking. */
  ignore?: BodyId;
  /** Whether to see sensors. False by default. */
  sensors?: boolean;
}

/** A shape to cast or to test, and where it is. */
export interface ShapeQuery<N extends number = Fixed> extends QueryFilter {
  /** Its geometry. The rest of the definition is not read. */
  shape: ConvexDefinition<N>;
  /** Where its origin is, in the world. */
  position: Readonly<VectorOf<N>>;
  /** Its rotation about `position`, in radians anticlockwise. 0 by default. */
  angle?: N;
}
