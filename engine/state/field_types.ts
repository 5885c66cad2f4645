// Fields whose values differ between the two styles. Each has a name of its own, so that an editor
// shows a declaration much as it was written, and not the types of both styles.
import type { Fixed } from "../math/fixed.ts";
import type { Vec2 } from "../math/numbers.ts";
import type { Vector } from "../math/vector.ts";
import type { Grid } from "./grid.ts";
import type { Field, Fields, Value } from "./row.ts";

/** The type of `field.fixed`. */
export interface FractionField extends Field<Fixed, number> {}

/** The type of `field.vector`. */
export interface VectorField extends Field<Vector, Vec2> {}

/** What `field.array` and `field.list` give. */
export interface ArrayField<F extends Field> extends Field<Value<F>[], Value<F, number>[]> {}

/** What `field.record` gives. */
export interface RecordField<F extends Fields> extends
  Field<
    { -readonly [K in keyof F]: Value<F[K]> },
    { -readonly [K in keyof F]: Value<F[K], number> }
  > {}

/** What `field.grid` gives. */
export interface GridField<F extends Field> extends Field<Grid<Value<F>>, Grid<Value<F, number>>> {}
