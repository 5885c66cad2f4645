/**
 * The types that follow from a world's style of numbers. Each resolves before an editor shows it.
 *
 * @module
 */
import type { Fixed } from "../math/fixed.ts";
import type { Numbers, Vec2 } from "../math/numbers.ts";
import type { Vector } from "../math/vector.ts";

/**
 * A vector whose parts are of type `N`.
 *
 * @ignore
 */
export type VectorOf<N extends number> = [N] extends [Fixed] ? Vector : Vec2;

/**
 * The style whose fractions are of type `N`.
 *
 * @ignore
 */
export type NumbersOf<N extends number> = [N] extends [Fixed] ? "fixed" : "plain";

/**
 * The type of a fraction in a style.
 *
 * @ignore
 */
export type FractionIn<Style extends Numbers> = [Style] extends ["plain"] ? number : Fixed;
