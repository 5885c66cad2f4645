import loadBox2D from "box2d3-wasm";
import { RunError } from "../../cli/command/mod.ts";
import type { Engine, World } from "./engine.ts";
import { startOf, toLocal } from "./geometry.ts";
import type { Body, Hinge, Point, Scene, Shape } from "./scene.ts";

/** Box2D's C API. What a call returns by value lives in WebAssembly's heap until it is deleted. */
export const b2 = await loadBox2D({
  pthreadCount: 0,
  // The package picks its build by itself, and falls back in silence to one without SIMD.
  locateFile(file: string, directory: string): string {
    if (file === "Box2D.deluxe.wasm") return directory + file;
    throw new RunError(`box2d3-wasm chose ${file}, which is not its SIMD build.`);
  },
});

type BodyId = ReturnType<typeof b2.b2CreateBody>;
type WorldId = ReturnType<typeof b2.b2CreateWorld>;
type ShapeDef = ReturnType<typeof b2.b2DefaultShapeDef>;
/** Has an object deleted with its world. */
type Own = <T extends { delete(): void }>(object: T) => T;

/** A scene's world, with its `bodies`. */
export interface Box2DWorld extends World {
  readonly bodies: readonly BodyId[];
}

/** Box2D 3 with SIMD, on one thread, with its usual 4 substeps. It has no snapshots. */
export const engine: Engine<Box2DWorld> = { name: "box2d", build };

const SUBSTEPS = 4;

function build(scene: Scene): Box2DWorld {
  const owned: { delete(): void }[] = [], own: Own = (object) => (owned.push(object), object);
  const worldDef = own(b2.b2DefaultWorldDef()), surface = own(b2.b2DefaultShapeDef());
  worldDef.gravity.Set(0, -scene.gravity);
  worldDef.enableSleep = scene.sleeping;
  surface.density = 1;
  surface.material.friction = scene.friction;
  surface.material.restitution = scene.restitution;
  const world = b2.b2CreateWorld(worldDef);
  for (const wall of scene.walls) bodyMaker(world, wall, surface, own)(wall.x, wall.y);
  const makers = scene.bodies.map((body) => bodyMaker(world, body, surface, own));
  const bodies = scene.bodies.map(({ x, y }, i) => makers[i](x, y));
  for (const hinge of scene.hinges) createHinge(world, scene, bodies, hinge);
  const first = own(new b2.b2Vec2(0, 0)), second = own(new b2.b2Vec2(0, 0));
  const filter = own(b2.b2DefaultQueryFilter());
  return {
    bodies,
    step: () => b2.b2World_Step(world, 1 / scene.rate, SUBSTEPS),
    poses: () =>
      bodies.map((body) => {
        using transform = b2.b2Body_GetTransform(body);
        const { p, q } = transform;
        return { x: p.x, y: p.y, angle: Math.atan2(q.s, q.c) };
      }),
    setVelocity(i, vx, vy) {
      first.x = vx;
      first.y = vy;
      b2.b2Body_SetLinearVelocity(bodies[i], first);
    },
    respawn(i, x, y) {
      b2.b2DestroyBody(bodies[i]);
      bodies[i] = makers[i](x, y);
    },
    castRay(x, y, dx, dy) {
      first.x = x;
      first.y = y;
      second.x = dx;
      second.y = dy;
      const result = b2.b2World_CastRayClosest(world, first, second, filter);
      const fraction = result.hit ? result.fraction : 1;
      result.delete();
      return fraction;
    },
    free() {
      b2.b2DestroyWorld(world);
      for (const object of owned) object.delete();
    },
  };
}

/** Prepares all that a body is made from, so that making it costs only Box2D's own calls. */
function bodyMaker(
  world: WorldId,
  body: Body,
  surface: ShapeDef,
  own: Own,
): (x: number, y: number) => BodyId {
  const definition = own(b2.b2DefaultBodyDef()), { position, rotation } = definition;
  definition.type = b2.b2BodyType[`b2_${body.type ?? "dynamic"}Body`];
  // Box2D's own sine is rough, and would start a body a little askew.
  rotation.c = Math.cos(body.angle ?? 0);
  rotation.s = Math.sin(body.angle ?? 0);
  definition.linearVelocity.Set(body.vx ?? 0, body.vy ?? 0);
  definition.angularVelocity = body.spin ?? 0;
  definition.motionLocks.angularZ = body.lockRotation ?? false;
  const adders = body.shapes.map((shape) => shapeAdder(shape, surface, own));
  return (x, y) => {
    position.x = x;
    position.y = y;
    const made = b2.b2CreateBody(world, definition);
    for (const add of adders) add(made);
    return made;
  };
}

function shapeAdder(shape: Shape, surface: ShapeDef, own: Own): (body: BodyId) => void {
  const vectorOf = ({ x, y }: Point) => own(new b2.b2Vec2(x, y));
  if (shape.type === "disc") {
    const circle = own(new b2.b2Circle());
    circle.center.Set(0, 0);
    circle.radius = shape.radius;
    return (body) => b2.b2CreateCircleShape(body, surface, circle);
  }
  if (shape.type === "capsule") {
    const capsule = own(new b2.b2Capsule());
    capsule.center1 = vectorOf(shape.from);
    capsule.center2 = vectorOf(shape.to);
    capsule.radius = shape.radius;
    return (body) => b2.b2CreateCapsuleShape(body, surface, capsule);
  }
  const polygon = own(
    shape.type === "box"
      ? b2.b2MakeOffsetBox(
        shape.width / 2,
        shape.height / 2,
        vectorOf(shape.center),
        b2.b2Rot_identity,
      )
      : b2.b2MakePolygon(own(b2.b2ComputeHull(shape.points.map(vectorOf))), 0),
  );
  return (body) => b2.b2CreatePolygonShape(body, surface, polygon);
}

function createHinge(world: WorldId, scene: Scene, bodies: readonly BodyId[], hinge: Hinge): void {
  using definition = b2.b2DefaultRevoluteJointDef();
  const { a, b, anchor, limit } = hinge, { base } = definition;
  const [onA, onB] = [a, b].map((i) => toLocal(startOf(scene.bodies[i]), anchor));
  base.bodyIdA = bodies[a];
  base.bodyIdB = bodies[b];
  base.localFrameA.p.Set(onA.x, onA.y);
  base.localFrameB.p.Set(onB.x, onB.y);
  if (limit) {
    definition.enableLimit = true;
    [definition.lowerAngle, definition.upperAngle] = limit;
  }
  b2.b2CreateRevoluteJoint(world, definition);
}
