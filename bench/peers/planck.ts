import * as planck from "planck";
import type { Engine } from "./engine.ts";
import { type Box, type Disc, RATE } from "./scenes.ts";

/** planck, with its usual 8 velocity and 3 position iterations. */
export const engine: Engine = {
  name: "planck",
  start(scene) {
    let world = new planck.World({ gravity: { x: 0, y: -scene.gravity }, allowSleep: false });
    let saved: ReturnType<typeof planck.Serializer.toJson>;
    function add(type: "static" | "dynamic", part: Box | Disc): planck.Body {
      const body = world.createBody({ type, position: { x: part.x, y: part.y } });
      if ("radius" in part) body.setLinearVelocity({ x: part.vx, y: part.vy });
      const shape = "radius" in part
        ? new planck.Circle(part.radius)
        : new planck.Box(part.width / 2, part.height / 2);
      const { friction, restitution } = scene;
      body.createFixture(shape, { density: 1, friction, restitution });
      return body;
    }
    for (const wall of scene.walls) add("static", wall);
    // A restored world has other bodies, so positions are good only until the first restore.
    const bodies = scene.bodies.map((body) => add("dynamic", body));
    return {
      step: () => world.step(1 / RATE, 8, 3),
      save: () => void (saved = planck.Serializer.toJson(world)),
      restore: () => void (world = planck.Serializer.fromJson(saved)),
      positions: () => bodies.map((body) => body.getPosition()),
    };
  },
};
