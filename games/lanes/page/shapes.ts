import type { Point, Stage } from "../../../browser.ts";

export function line({ context }: Stage, from: Point, to: Point, color: string, width: number) {
  Object.assign(context, { strokeStyle: color, lineWidth: width });
  context.beginPath();
  context.moveTo(from.x, from.y);
  context.lineTo(to.x, to.y);
  context.stroke();
}

export function ring(
  { context }: Stage,
  { x, y }: Point,
  radius: number,
  color: string,
  width: number,
  from = 0,
  to = 2 * Math.PI,
): void {
  Object.assign(context, { strokeStyle: color, lineWidth: width });
  context.beginPath();
  context.arc(x, y, radius, from, to);
  context.stroke();
}

export function pathOf(outlines: readonly (readonly Point[])[]): Path2D {
  return new Path2D(outlines.map((it) => `M${it.map(({ x, y }) => `${x} ${y}`)}`).join(""));
}
