import RAPIER from "@dimforge/rapier2d-deterministic-compat";
import type { Engine } from "./engine.ts";
import { type Box, type Disc, RATE } from "./scenes.ts";

await RAPIER.init();

/** Rapier's deterministic WebAssembly build, with its default solver settings. */
export const engine: Engine = {
  name: "rapier",
  start(scene) {
    let world = new RAPIER.World({ x: 0, y: -scene.gravity }), saved: Uint8Array;
    world.timestep = 1 / RATE;
    function add(definition: RAPIER.RigidBodyDesc, part: Box | Disc): number {
      if ("radius" in part) definition.setLinvel(part.vx, part.vy);
      const body = world.createRigidBody(
        definition.setTranslation(part.x, part.y).setCanSleep(false),
      );
      const shape = "radius" in part
        ? RAPIER.ColliderDesc.ball(part.radius)
        : RAPIER.ColliderDesc.cuboid(part.width / 2, part.height / 2);
      shape.setDensity(1).setFriction(scene.friction).setRestitution(scene.restitution);
      world.createCollider(shape, body);
      return body.handle;
    }
    for (const wall of scene.walls) add(RAPIER.RigidBodyDesc.fixed(), wall);
    const handles = scene.bodies.map((body) => add(RAPIER.RigidBodyDesc.dynamic(), body));
    return {
      step: () => world.step(),
      save: () => void (saved = world.takeSnapshot()),
      restore() {
        world.free();
        world = RAPIER.World.restoreSnapshot(saved);
      },
      positions: () => handles.map((handle) => world.getRigidBody(handle).translation()),
    };
  },
};
