import { toFloat } from "../../engine/math/fixed.ts";
import { type Vector, vector } from "../../engine/math/vector.ts";
import type { BodyId, Physics, ShapeDescription } from "../../engine/physics/physics.ts";
import { shortestTurn } from "../../net/client/view.ts";
import type { Point } from "./stage.ts";

const COLORS = {
  static: "#8d99b0",
  kinematic: "#b48cff",
  dynamic: "#5cc8ff",
  asleep: "#47708c",
  sensor: "#ffd166",
  joint: "#7ee787",
  off: "#3d4658",
};

/** How {@linkcode drawPhysics} draws. */
export interface DebugDrawOptions {
  /** The same world one tick earlier, to interpolate from. */
  readonly previous?: Physics;
  /** From 0 at `previous` to 1, the default. */
  readonly fraction?: number;
  /** Whether to draw only what moves, as white outlines to lay over another picture. */
  readonly ghost?: boolean;
}

/**
 * Draws every shape and joint of a world, on a context whose units are metres, with its present
 * line width. Static bodies are grey, kinematic ones violet, dynamic ones blue and dim when asleep,
 * sensors yellow and joints green. What is switched off is a faint outline, as are its joints.
 */
export function drawPhysics(
  context: CanvasRenderingContext2D,
  physics: Physics,
  { previous, fraction = 1, ghost = false }: DebugDrawOptions = {},
): void {
  const { bodies, shapes, joints } = physics;
  for (const id of shapes) {
    const shape = shapes.describe(id), type = bodies.type(shape.body);
    const isOn = shapes.isEnabled(id) && bodies.isEnabled(shape.body);
    if (ghost && (type === "static" || !isOn)) continue;
    const to = poseOf(physics, shape.body);
    const from = previous?.bodies.exists(shape.body) ? poseOf(previous, shape.body) : to;
    const isAsleep = type === "dynamic" && !bodies.isAwake(shape.body);
    const look = !isOn ? "off" : shape.sensor ? "sensor" : isAsleep ? "asleep" : type;
    const color = ghost ? "#ffffff" : COLORS[look];
    context.save();
    context.translate(from.x + (to.x - from.x) * fraction, from.y + (to.y - from.y) * fraction);
    context.rotate(from.angle + shortestTurn(to.angle - from.angle) * fraction);
    trace(context, shape);
    context.fillStyle = `${color}28`;
    if (isOn) context.fill();
    // A spoke, so that a circle is seen to turn.
    if (shape.type === "circle" && !ghost) context.lineTo(...coordinates(shape.points[0]));
    if (shape.oneWay || shape.sensor) context.setLineDash([3 * context.lineWidth]);
    context.strokeStyle = color;
    context.stroke();
    context.restore();
  }
  if (ghost) return;
  for (const id of joints) {
    const { bodyA, bodyB, anchorA, anchorB } = joints.describe(id);
    const isIdle = [bodyA, bodyB].some((body) => bodies.exists(body) && !bodies.isEnabled(body));
    context.strokeStyle = COLORS[isIdle ? "off" : "joint"];
    context.beginPath();
    context.arc(...coordinates(anchorA), 2 * context.lineWidth, 0, 2 * Math.PI);
    context.arc(...coordinates(anchorB), 2 * context.lineWidth, 0, 2 * Math.PI);
    context.stroke();
  }
}

/** The path of all that is within the radius of the outline: an arc at each corner, joined up. */
function trace(context: CanvasRenderingContext2D, { points, radius }: ShapeDescription): void {
  const corners = points.map(coordinates), count = corners.length;
  const outward = (i: number): number => {
    const [x0, y0] = corners[i % count], [x1, y1] = corners[(i + 1) % count];
    return Math.atan2(x0 - x1, y1 - y0);
  };
  context.beginPath();
  corners.forEach(([x, y], i) => {
    if (count === 1) context.arc(x, y, toFloat(radius), 0, 2 * Math.PI);
    else context.arc(x, y, toFloat(radius), outward(i + count - 1), outward(i));
  });
  context.closePath();
}

function poseOf({ bodies }: Physics, body: BodyId): Point & { angle: number } {
  const [x, y] = coordinates(bodies.position(body, vector()));
  return { x, y, angle: toFloat(bodies.angle(body)) };
}

function coordinates({ x, y }: Readonly<Vector>): [number, number] {
  return [toFloat(x), toFloat(y)];
}
