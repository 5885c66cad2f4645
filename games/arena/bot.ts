import {
  type BotControls,
  type Fixed,
  fixed,
  fx,
  type Random,
  vec,
  type Vector,
  vector,
} from "../../mod.ts";
import { sweep } from "./bullets.ts";
import { type Maze, MAZE_SIZE } from "./maze.ts";
import type { Arena, ArenaWorld, Tank } from "./schema.ts";

const AIM_ERROR = fixed(0.12);
const STEER_ERROR = fixed(0.15);
/** Nearer than this to a target in sight, the bot circles it and comes no closer. */
const FIGHTING_RANGE = fixed(3.5);
const UNREACHED = 255;

// Scratch, shared by every bot in the process.
const stepsToGoal = new Uint8Array(MAZE_SIZE * MAZE_SIZE);
const queue = new Uint8Array(MAZE_SIZE * MAZE_SIZE);
const way = vector();

/**
 * A bot that hunts the nearest tank. Like a person, it makes up its mind about four times a second
 * and keeps its hands still in between. It computes in integers, so it plays alike on any engine.
 */
export function createBot(controls: BotControls<Arena>): (world: ArenaWorld) => void {
  const { seat, random } = controls;
  let ticksToWait = 0, roamTo = -1;
  return (world) => {
    const me = world.state.tanks.at(seat);
    if (--ticksToWait > 0 || !me) return;
    ticksToWait = world.ticks(random.int(180, 340) / 1000);
    if (!me.body) return controls.setInput({ moveX: 0, moveY: 0, fire: false });

    const target = chooseTarget(world, me), fire = !!target && canSee(world, me, target);
    if (roamTo < 0 || roamTo === tileAt(me.position)) {
      roamTo = tileAt(world.level.spawns[random.int(0, world.level.spawns.length - 1)]);
    }
    const bearing = fire ? bearingOf(me.position, target.position) : undefined;
    const heading = fire && vec.within(me.position, target.position, FIGHTING_RANGE)
      ? fx.add(bearing!, fx.scale(fx.PI, random.int(0, 1) * 2 - 1, 2))
      : steer(world.level, me.position, target ? tileAt(target.position) : roamTo);
    vec.fromAngle(way, blur(random, heading, STEER_ERROR));
    controls.setInput({
      moveX: fx.toFloat(way.x),
      moveY: fx.toFloat(way.y),
      aim: fx.toFloat(blur(random, bearing ?? heading, AIM_ERROR)),
      fire,
    });
  };
}

/** The nearest living tank. One in sight counts as half as far. */
function chooseTarget(world: ArenaWorld, me: Tank): Tank | undefined {
  let best: Tank | undefined, least = Infinity;
  for (const other of world.state.tanks) {
    if (other === me || !other.body) continue;
    const distance = vec.distance(me.position, other.position);
    if (distance >= 2 * least) continue;
    const cost = canSee(world, me, other) ? distance / 2 : distance;
    if (cost >= least) continue;
    best = other;
    least = cost;
  }
  return best;
}

function canSee(world: ArenaWorld, me: Tank, other: Tank): boolean {
  vec.sub(way, other.position, me.position);
  return sweep(world, me.index, me.position, way)?.body === other.body;
}

/** The angle at which to drive from `from` towards the tile `goal`. */
function steer(maze: Maze, from: Vector, goal: number): Fixed {
  flood(maze, goal);
  const next = downhill(tileAt(from)), after = downhill(next);
  // Leaning into a turn before it comes lets the tank slide along the wall and into the opening,
  // however late the next decision is.
  const x = (next % MAZE_SIZE + after % MAZE_SIZE + 1) / 2;
  const y = (Math.floor(next / MAZE_SIZE) + Math.floor(after / MAZE_SIZE) + 1) / 2;
  return bearingOf(from, vector(x, y));
}

/** Counts the steps from every open tile to `goal`, breadth first. */
function flood(maze: Maze, goal: number): void {
  stepsToGoal.fill(UNREACHED);
  stepsToGoal[queue[0] = goal] = 0;
  for (let head = 0, tail = 1; head < tail; head++) {
    for (let side = 0; side < 4; side++) {
      const tile = beside(queue[head], side);
      if (maze.solid[tile] || stepsToGoal[tile] !== UNREACHED) continue;
      stepsToGoal[tile] = stepsToGoal[queue[head]] + 1;
      queue[tail++] = tile;
    }
  }
}

function downhill(tile: number): number {
  for (let side = 0; side < 4; side++) {
    if (stepsToGoal[beside(tile, side)] < stepsToGoal[tile]) return beside(tile, side);
  }
  return tile;
}

/** The next tile on one of four sides, or the tile itself at the maze's edge. */
function beside(tile: number, side: number): number {
  const x = tile % MAZE_SIZE + (side === 0 ? 1 : side === 1 ? -1 : 0);
  const y = Math.floor(tile / MAZE_SIZE) + (side === 2 ? 1 : side === 3 ? -1 : 0);
  return x < 0 || x >= MAZE_SIZE || y < 0 || y >= MAZE_SIZE ? tile : y * MAZE_SIZE + x;
}

function tileAt({ x, y }: Readonly<Vector>): number {
  return fx.toInt(y) * MAZE_SIZE + fx.toInt(x);
}

function bearingOf(from: Vector, to: Vector): Fixed {
  return vec.angle(vec.sub(way, to, from));
}

function blur(random: Random, angle: Fixed, error: Fixed): Fixed {
  return fx.add(angle, random.fixed(fx.neg(error), error));
}
