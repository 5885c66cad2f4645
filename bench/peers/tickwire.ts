import { createPhysics, fixed, fx, vector } from "../../mod.ts";
import type { BodyId, ShapeDefinition, StandalonePhysics } from "../../mod.ts";
import type { Engine } from "./engine.ts";
import { type Box, type Disc, type Point, RATE, type Scene } from "./scenes.ts";

/** A scene's world, and its moving bodies. */
export interface Built {
  readonly physics: StandalonePhysics;
  readonly bodies: readonly BodyId[];
  positions(): Point[];
}

/** Builds a scene through the public API. */
export function build(scene: Scene, { tickRate = RATE, sleeping = false } = {}): Built {
  const physics = createPhysics({
    bodies: scene.walls.length + scene.bodies.length,
    gravity: vector(0, -scene.gravity),
    tickRate,
    sleeping,
  });
  const surface = { friction: fixed(scene.friction), restitution: fixed(scene.restitution) };
  const shapeOf = (part: Box | Disc): ShapeDefinition =>
    "radius" in part
      ? { type: "circle", radius: fixed(part.radius), ...surface }
      : { type: "box", width: fixed(part.width), height: fixed(part.height), ...surface };
  const add = (type: "static" | "dynamic", part: Box | Disc): BodyId =>
    physics.bodies.create({
      type,
      position: vector(part.x, part.y),
      velocity: "radius" in part ? vector(part.vx, part.vy) : vector(),
      shapes: [shapeOf(part)],
    });
  for (const wall of scene.walls) add("static", wall);
  const bodies = scene.bodies.map((body) => add("dynamic", body));
  const positions = (): Point[] =>
    bodies.map((body) => physics.bodies.position(body, vector()))
      .map(({ x, y }) => ({ x: fx.toFloat(x), y: fx.toFloat(y) }));
  return { physics, bodies, positions };
}

/** Tickwire, with its default settings. */
export const tickwire: Engine = {
  name: "tickwire",
  start(scene) {
    const { physics, positions } = build(scene), saved = physics.save();
    return {
      step: () => physics.step(),
      save: () => void physics.save(saved),
      restore: () => physics.restore(saved),
      positions,
    };
  },
};
