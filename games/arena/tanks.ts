import { type BodyDefinition, fx, NONE, vec, vector } from "../../mod.ts";
import { type ArenaInput, type ArenaWorld, keyOf, type Tank, TUNING } from "./schema.ts";

// Scratch, written before each use, so that a tick allocates nothing.
const velocity = vector();
const chassis: BodyDefinition = {
  lockRotation: true,
  shapes: [{ type: "circle", radius: TUNING.tankRadius, friction: fx.ZERO }],
};

/** Puts a tank, whole, on a spawn point that is a safe way from the others, or else the furthest. */
export function spawnTank(world: ArenaWorld, tank: Tank): void {
  removeBody(world, tank);
  const { spawns } = world.level, first = world.random.int(0, spawns.length - 1);
  let best = -1;
  for (let i = 0; i < spawns.length; i++) {
    const point = spawns[(first + i) % spawns.length];
    let room = TUNING.safeDistance;
    for (const other of world.state.tanks) {
      if (other.body) room = fx.min(room, vec.distance(point, other.position));
    }
    if (room <= best) continue;
    best = room;
    tank.position = point;
    if (room === TUNING.safeDistance) break;
  }
  chassis.position = tank.position;
  chassis.user = tank.handle;
  tank.body = world.physics.bodies.create(chassis);
  tank.health = TUNING.health;
  tank.stun = tank.respawn = fx.ZERO;
  tank.queuedShots = 0;
  tank.lives++;
  const event = world.emit("spawn", keyOf(tank.lives, tank.index));
  event.seat = tank.index;
  event.position = tank.position;
}

/** Takes a tank out of the physics, if it is there. */
export function removeBody(world: ArenaWorld, tank: Tank): void {
  world.physics.bodies.destroy(tank.body);
  tank.body = NONE;
}

/** Sets a tank's velocity for this tick from its player's stick. */
export function drive(world: ArenaWorld, tank: Tank, input: ArenaInput): void {
  const { dt } = world;
  // A stun that ends within the tick leaves the rest of it for driving.
  const free = fx.div(fx.max(fx.sub(dt, tank.stun), fx.ZERO), dt);
  tank.stun = fx.max(fx.sub(tank.stun, dt), fx.ZERO);
  vec.set(velocity, input.moveX, input.moveY);
  vec.limit(velocity, velocity, fx.ONE);
  vec.scale(velocity, velocity, fx.mul(TUNING.tankSpeed, free));
  world.physics.bodies.setVelocity(tank.body, velocity);
}

/** Does a bullet's harm to `victim`, and scores a kill for the tank in `seat`. */
export function wound(world: ArenaWorld, victim: Tank, seat: number): void {
  victim.health -= TUNING.damage;
  victim.stun = TUNING.stunSeconds;
  victim.cooldown = fx.max(victim.cooldown, TUNING.stunSeconds);
  if (victim.health > 0) return;
  removeBody(world, victim);
  victim.respawn = TUNING.respawnSeconds;
  const killer = world.state.tanks.at(seat)!;
  killer.kills++;
  killer.score++;
  const event = world.emit("kill", keyOf(victim.lives, victim.index));
  event.seat = seat;
  event.victim = victim.index;
  event.position = victim.position;
}
