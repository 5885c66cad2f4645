// This must pass the type check.
import { type Fixed, fixed, fx, type RowHandle, vector, type World } from "../../../mod.ts";

export function refused(a: Fixed, world: World): void {
  // @ts-expect-error: it is a Fixed already.
  fixed(a);
  // @ts-expect-error: so is this.
  vector(0, a);
  // @ts-expect-error: that takes fx.mul.
  fx.scale(a, a);
  // @ts-expect-error: seconds are ordinary.
  world.ticks(a);
}

export function allowed<N extends number>(a: Fixed, n: N, handle: RowHandle, maybe?: number): void {
  const scale = (...args: Parameters<typeof fx.scale>) => fx.scale(...args);
  [1, n, handle, a / 65536].map(fixed);
  vector(n, maybe);
  fx.scale(a, a, a);
  fx.scale(a, a, a - a);
  fx.scale(a, n, maybe);
  scale(a, 2);
  vector(fx.ZERO, 1);
  fixed(fx.ZERO);
  fx.scale(a, fx.ZERO);
  let sum = fx.ZERO;
  sum = [a].reduce((total, it) => fx.add(total, it), fx.ZERO);
  [fx.ZERO].push(a, sum);
}
