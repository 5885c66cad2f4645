import { fx, type Hit, type ShapeQuery, vec, type Vector, vector } from "../../mod.ts";
import { type ArenaInput, type ArenaWorld, type Bullet, keyOf } from "./schema.ts";
import { type Tank, TUNING } from "./schema.ts";
import { wound } from "./tanks.ts";

/** More presses than this, made while the gun is hot, are forgotten. */
const MAX_QUEUED_SHOTS = 2;

// Scratch, written before each use, so that a tick allocates nothing.
const travel = vector();
const query: ShapeQuery = {
  shape: { type: "circle", radius: TUNING.bulletRadius },
  position: vector(),
  ignore: undefined,
};

/** Cools a tank's gun, and fires it if its player has pressed or holds the button. */
export function shoot(world: ArenaWorld, tank: Tank, { fire }: ArenaInput): void {
  tank.queuedShots = Math.min(tank.queuedShots + fire.presses, MAX_QUEUED_SHOTS);
  // The shot leaves at the moment within the tick when the gun is cool, and the next is timed from
  // there. So the rate of fire does not depend on the tick rate.
  if (tank.cooldown < world.dt && (fire.down || tank.queuedShots > 0)) {
    tank.queuedShots = Math.max(tank.queuedShots - 1, 0);
    launch(world, tank);
    tank.cooldown = fx.add(tank.cooldown, TUNING.cooldownSeconds);
  }
  tank.cooldown = fx.max(fx.sub(tank.cooldown, world.dt), fx.ZERO);
}

function launch(world: ArenaWorld, tank: Tank): void {
  const bullet = world.state.bullets.spawn();
  if (!bullet) return;
  bullet.key = keyOf(++tank.shots, tank.index);
  bullet.seat = tank.index;
  // From the tank's centre, since its muzzle may be in a wall.
  bullet.position = tank.position;
  bullet.velocity = vec.fromAngle(travel, tank.aim, TUNING.bulletSpeed);
  bullet.age = fx.neg(tank.cooldown);
  const event = world.emit("shot", bullet.key);
  event.seat = tank.index;
  event.position = tank.position;
  event.aim = tank.aim;
}

/** Sweeps a bullet along this tick's path, so that at no tick rate does it skip anything. */
export function fly(world: ArenaWorld, bullet: Bullet): void {
  const from = fx.max(bullet.age, fx.ZERO);
  bullet.age = fx.min(fx.add(bullet.age, world.dt), TUNING.bulletSeconds);
  vec.scale(travel, bullet.velocity, fx.sub(bullet.age, from));
  const hit = sweep(world, bullet.seat, bullet.position, travel);
  if (hit) strike(world, bullet, world.state.tanks.get(hit.user), hit.point);
  if (hit || bullet.age === TUNING.bulletSeconds) world.state.bullets.remove(bullet);
  else vec.add(bullet.position, bullet.position, travel);
}

/** What a bullet of `seat` would meet first on its way from `from` to `from + way`. */
export function sweep(world: ArenaWorld, seat: number, from: Vector, way: Vector): Hit | undefined {
  vec.copy(query.position, from);
  query.ignore = world.state.tanks.at(seat)!.body;
  return world.physics.castShape(query, way);
}

function strike(world: ArenaWorld, bullet: Bullet, victim: Tank | undefined, point: Vector): void {
  if (!victim || world.state.stage === "break") {
    const event = world.emit("impact", bullet.key);
    event.seat = bullet.seat;
    event.position = point;
    return;
  }
  const event = world.emit("hit", keyOf(bullet.key, victim.index));
  event.seat = bullet.seat;
  event.victim = victim.index;
  event.position = point;
  wound(world, victim, bullet.seat);
}
