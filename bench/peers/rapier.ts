import RAPIER from "@dimforge/rapier2d-deterministic-compat";
import { type Engine, withHandles, type World } from "./engine.ts";
import { startOf, toLocal } from "./geometry.ts";
import type { Body, Scene, Shape } from "./scene.ts";

await RAPIER.init();

/** Rapier's deterministic WebAssembly build, with its default solver settings. */
export const engine: Engine = { name: "rapier", build };

const BODY_TYPES = {
  static: RAPIER.RigidBodyType.Fixed,
  kinematic: RAPIER.RigidBodyType.KinematicVelocityBased,
  dynamic: RAPIER.RigidBodyType.Dynamic,
};

interface Definition {
  readonly body: RAPIER.RigidBodyDesc;
  readonly colliders: readonly RAPIER.ColliderDesc[];
}

function build(scene: Scene): World {
  let world = new RAPIER.World({ x: 0, y: -scene.gravity }), saved: Uint8Array;
  world.timestep = 1 / scene.rate;
  function create(definition: Definition): number {
    const body = world.createRigidBody(definition.body);
    for (const collider of definition.colliders) world.createCollider(collider, body);
    return body.handle;
  }
  for (const wall of scene.walls) create(definitionOf(scene, wall));
  const definitions = scene.bodies.map((body) => definitionOf(scene, body));
  const handles = definitions.map(create);
  const bodyAt = (i: number): RAPIER.RigidBody => world.getRigidBody(handles[i]);
  for (const { a, b, anchor, limit } of scene.hinges) {
    const [onA, onB] = [a, b].map((i) => toLocal(startOf(scene.bodies[i]), anchor));
    const data = RAPIER.JointData.revolute(onA, onB);
    const joint = world.createImpulseJoint(data, bodyAt(a), bodyAt(b), true);
    joint.setContactsEnabled(false);
    if (limit) (joint as RAPIER.RevoluteImpulseJoint).setLimits(...limit);
  }
  const velocity = { x: 0, y: 0 }, ray = new RAPIER.Ray({ x: 0, y: 0 }, { x: 0, y: 0 });
  return {
    step: () => world.step(),
    poses: () =>
      handles.map((_, i) => ({ ...bodyAt(i).translation(), angle: bodyAt(i).rotation() })),
    setVelocity(i, vx, vy) {
      velocity.x = vx;
      velocity.y = vy;
      bodyAt(i).setLinvel(velocity, false);
    },
    respawn(i, x, y) {
      world.removeRigidBody(bodyAt(i));
      definitions[i].body.setTranslation(x, y);
      handles[i] = create(definitions[i]);
    },
    castRay(x, y, dx, dy) {
      ray.origin.x = x;
      ray.origin.y = y;
      ray.dir.x = dx;
      ray.dir.y = dy;
      return world.castRay(ray, 1, true)?.timeOfImpact ?? 1;
    },
    snapshot: withHandles(scene, handles, {
      save: () => void (saved = world.takeSnapshot()),
      restore() {
        world.free();
        world = RAPIER.World.restoreSnapshot(saved);
      },
    }),
    free: () => world.free(),
  };
}

function definitionOf({ friction, restitution, sleeping }: Scene, body: Body): Definition {
  const description = new RAPIER.RigidBodyDesc(BODY_TYPES[body.type ?? "dynamic"])
    .setTranslation(body.x, body.y).setRotation(body.angle ?? 0)
    .setLinvel(body.vx ?? 0, body.vy ?? 0).setAngvel(body.spin ?? 0).setCanSleep(sleeping);
  return {
    body: body.lockRotation ? description.lockRotations() : description,
    colliders: body.shapes.map((shape) =>
      colliderOf(shape).setDensity(1).setFriction(friction).setRestitution(restitution)
    ),
  };
}

function colliderOf(shape: Shape): RAPIER.ColliderDesc {
  switch (shape.type) {
    case "disc":
      return RAPIER.ColliderDesc.ball(shape.radius);
    case "box":
      return RAPIER.ColliderDesc.cuboid(shape.width / 2, shape.height / 2)
        .setTranslation(shape.center.x, shape.center.y);
    case "capsule": {
      // Rapier's capsules stand along y.
      const { from, to, radius } = shape, dx = to.x - from.x, dy = to.y - from.y;
      return RAPIER.ColliderDesc.capsule(Math.hypot(dx, dy) / 2, radius)
        .setTranslation(from.x + dx / 2, from.y + dy / 2).setRotation(Math.atan2(-dx, dy));
    }
    case "polygon": {
      const corners = new Float32Array(shape.points.flatMap(({ x, y }) => [x, y]));
      return RAPIER.ColliderDesc.convexPolyline(corners)!;
    }
  }
}
