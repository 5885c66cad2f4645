/**
 * A point to use as scratch. All `{ x, y }` literals share one hidden class in V8, and once any of
 * them has held what is no number, each number that is stored in another is boxed.
 */
export class Point {
  x = 0.5;
  y = 0.5;
}
