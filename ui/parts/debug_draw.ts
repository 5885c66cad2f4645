import { ONE } from "../../engine/math/fixed.ts";
import type { Vec2 } from "../../engine/math/numbers.ts";
import type { Navigation } from "../../engine/navigation/navigation.ts";
import type { Look } from "../../engine/navigation/pen.ts";
import type { AnyPhysics, BodyId, ShapeDescription } from "../../engine/physics/physics.ts";
import { shortestTurn } from "../../net/client/offsets.ts";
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

const LOOKS: Record<Look, string> = {
  cell: "#2f6f6a70",
  dear: "#c9803c",
  cheap: "#7ee787",
  wall: COLORS.static,
  obstacle: "#ff7b72",
  bush: "#3fb950",
  agent: COLORS.dynamic,
  route: COLORS.sensor,
};

/** How {@linkcode drawPhysics} draws. */
export interface DebugDrawOptions {
  /** The same world one tick earlier, to interpolate from. */
  readonly previous?: AnyPhysics;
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
  physics: AnyPhysics,
  { previous, fraction = 1, ghost = false }: DebugDrawOptions = {},
): void {
  const { bodies, shapes, joints } = physics, unit = unitOf(physics);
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
    trace(context, shape, unit);
    context.fillStyle = `${color}28`;
    if (isOn) context.fill();
    // A spoke, so that a circle is seen to turn.
    if (shape.type === "circle" && !ghost) context.lineTo(...coordinates(shape.points[0], unit));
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
    context.arc(...coordinates(anchorA, unit), 2 * context.lineWidth, 0, 2 * Math.PI);
    context.arc(...coordinates(anchorB, unit), 2 * context.lineWidth, 0, 2 * Math.PI);
    context.stroke();
  }
}

/**
 * Draws a world's navigation, on a context whose units are metres: the cells where the centre of the
 * smallest agent can be, with dear ground brown and cheap ground light green, walls grey, obstacles
 * red, bushes green, agents blue and their routes yellow. It draws nothing for a world with none.
 */
export function drawNavigation(
  context: CanvasRenderingContext2D,
  navigation: Pick<Navigation, "trace"> | undefined,
): void {
  // One path for each look, since a level has thousands of cells.
  const paths: Partial<Record<Look, Path2D>> = {};
  const pathOf = (look: Look): Path2D => paths[look] ??= new Path2D();
  navigation?.trace({
    circle(x, y, radius, look) {
      pathOf(look).moveTo(x + radius, y);
      pathOf(look).arc(x, y, radius, 0, 2 * Math.PI);
    },
    line(x, y, toX, toY, look) {
      pathOf(look).moveTo(x, y);
      pathOf(look).lineTo(toX, toY);
    },
    polygon(corners, look) {
      const path = pathOf(look);
      path.moveTo(corners[0], corners[1]);
      for (let i = corners.length - 2; i >= 0; i -= 2) path.lineTo(corners[i], corners[i + 1]);
    },
  });
  context.save();
  context.lineWidth /= 2;
  for (const [look, path] of Object.entries(paths)) {
    context.fillStyle = `${context.strokeStyle = LOOKS[look as Look]}28`;
    if (look !== "cell" && look !== "route") context.fill(path);
    context.stroke(path);
  }
  context.restore();
}

/** The path of all that is within the radius of the outline: an arc at each corner, joined up. */
function trace(
  context: CanvasRenderingContext2D,
  { points, radius }: ShapeDescription<number>,
  unit: number,
): void {
  const corners = points.map((point) => coordinates(point, unit)), count = corners.length;
  const outward = (i: number): number => {
    const [x0, y0] = corners[i % count], [x1, y1] = corners[(i + 1) % count];
    return Math.atan2(x0 - x1, y1 - y0);
  };
  context.beginPath();
  corners.forEach(([x, y], i) => {
    if (count === 1) context.arc(x, y, radius / unit, 0, 2 * Math.PI);
    else context.arc(x, y, radius / unit, outward(i + count - 1), outward(i));
  });
  context.closePath();
}

function poseOf(physics: AnyPhysics, body: BodyId): Point & { angle: number } {
  const unit = unitOf(physics), [x, y] = coordinates(physics.bodies.position(body), unit);
  return { x, y, angle: physics.bodies.angle(body) / unit };
}

function coordinates({ x, y }: Readonly<Vec2>, unit: number): [number, number] {
  return [x / unit, y / unit];
}

/** What a world calls one metre, or one radian. */
function unitOf(physics: AnyPhysics): number {
  return physics.numbers === "plain" ? 1 : ONE;
}
