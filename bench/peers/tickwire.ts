import { createPhysics, fixed, fx, vector } from "../../mod.ts";
import type { BodyDefinition, BodyId, ShapeDefinition, StandalonePhysics } from "../../mod.ts";
import type { Vector } from "../../mod.ts";
import { type Engine, withHandles, type World } from "./engine.ts";
import type { Body, Point, Scene, Shape } from "./scene.ts";

/** A scene's world, with its `walls` and `bodies`. */
export interface TickwireWorld extends World {
  readonly physics: StandalonePhysics;
  readonly walls: readonly BodyId[];
  readonly bodies: readonly BodyId[];
}

/** Tickwire, with its default settings. */
export const tickwire: Engine<TickwireWorld> = { name: "tickwire", build };

/** Builds a scene through the public API. */
export function build(scene: Scene): TickwireWorld {
  const all = [...scene.walls, ...scene.bodies], shapes = all.flatMap((body) => body.shapes).length;
  const physics = createPhysics({
    bodies: all.length,
    shapes,
    polygons: shapes,
    joints: scene.hinges.length,
    contacts: Math.min(16 * scene.bodies.length, 65_536),
    gravity: vector(0, -scene.gravity),
    tickRate: scene.rate,
    sleeping: scene.sleeping,
  });
  const walls = scene.walls.map((wall) => physics.bodies.create(definitionOf(scene, wall)));
  const definitions = scene.bodies.map((body) => definitionOf(scene, body));
  const bodies = definitions.map((definition) => physics.bodies.create(definition));
  for (const { a, b, anchor, limit } of scene.hinges) {
    physics.joints.create({
      type: "revolute",
      bodyA: bodies[a],
      bodyB: bodies[b],
      anchor: vectorOf(anchor),
      limit: limit && { lower: fixed(limit[0]), upper: fixed(limit[1]) },
    });
  }
  const saved = physics.save(), first = vector(), second = vector();
  return {
    physics,
    walls,
    bodies,
    step: () => physics.step(),
    poses() {
      // A world that leaves out contacts would be fast for the wrong reason.
      if (physics.overflowed) throw new Error(`${scene.name} has too many ${physics.overflowed}.`);
      return bodies.map((body) => {
        const { x, y } = physics.bodies.position(body, first), angle = physics.bodies.angle(body);
        return { x: fx.toFloat(x), y: fx.toFloat(y), angle: fx.toFloat(angle) };
      });
    },
    setVelocity: (i, vx, vy) => physics.bodies.setVelocity(bodies[i], set(first, vx, vy)),
    respawn(i, x, y) {
      physics.bodies.destroy(bodies[i]);
      definitions[i].position = set(first, x, y);
      bodies[i] = physics.bodies.create(definitions[i]);
    },
    castRay(x, y, dx, dy) {
      const hit = physics.castRay(set(first, x, y), set(second, dx, dy));
      return hit ? fx.toFloat(hit.fraction) : 1;
    },
    snapshot: withHandles(scene, bodies, {
      save: () => void physics.save(saved),
      restore: () => physics.restore(saved),
    }),
  };
}

function definitionOf({ friction, restitution }: Scene, body: Body): BodyDefinition {
  const surface = { friction: fixed(friction), restitution: fixed(restitution) };
  return {
    type: body.type,
    position: vectorOf(body),
    angle: fixed(body.angle ?? 0),
    velocity: vector(body.vx ?? 0, body.vy ?? 0),
    angularVelocity: fixed(body.spin ?? 0),
    lockRotation: body.lockRotation,
    shapes: body.shapes.map((shape) => ({ ...shapeOf(shape), ...surface })),
  };
}

function shapeOf(shape: Shape): ShapeDefinition {
  switch (shape.type) {
    case "disc":
      return { type: "circle", radius: fixed(shape.radius) };
    case "box": {
      const { width, height, center } = shape;
      return { type: "box", width: fixed(width), height: fixed(height), center: vectorOf(center) };
    }
    case "capsule": {
      const { from, to, radius } = shape;
      return { type: "capsule", from: vectorOf(from), to: vectorOf(to), radius: fixed(radius) };
    }
    case "polygon":
      return { type: "polygon", points: shape.points.map(vectorOf) };
  }
}

function vectorOf({ x, y }: Point): Vector {
  return vector(x, y);
}

function set(out: Vector, x: number, y: number): Vector {
  out.x = fixed(x);
  out.y = fixed(y);
  return out;
}
