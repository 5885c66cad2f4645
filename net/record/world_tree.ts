// Reads a world's values in real units. The world may be of another copy of the engine, as old as
// release 1, so this uses no class or constant of ours, and needs only members that every release has.
import type { World } from "../../engine/game/contract.ts";
import type { GameEvent } from "../../engine/game/events.ts";
import type { Simulation } from "../../engine/game/simulation.ts";
import type { Vector } from "../../engine/math/vector.ts";
import type { Navigator } from "../../engine/navigation/navigator.ts";
import type { Physics } from "../../engine/physics/physics.ts";
import type { Grid } from "../../engine/state/grid.ts";
import type { Field, Fields } from "../../engine/state/row.ts";
import type { Table } from "../../engine/state/table.ts";
import { type Branch, formatTree, pathTo, type Tree } from "./tree.ts";

/**
 * The `field` export of the engine that made a world. Before fields had a `type`, they were told
 * apart only by which object they are.
 */
export interface FieldTypes {
  readonly int: unknown;
  readonly fixed: unknown;
  readonly vector: unknown;
  handle(): unknown;
}

type AnyRow = Record<string, unknown> & { readonly index: number };

/** Steps of a fixed-point number in 1. */
const STEPS = 65536;
/** A larger grid has a line of text for each row, or it would bury the rest of the world. */
const MAX_LISTED_CELLS = 4096;
/** What a handle can name in the physics, and the word for it in a field's name. */
const POOLS = [["bodies", /body/i], ["shapes", /shape/i], ["joints", /joint/i]] as const;

/** Turns the values in one world into trees. It is good for as long as the world stays as it is. */
export class WorldReader {
  readonly #world: Simulation;
  readonly #types: FieldTypes;
  /** What turns the game's fractions into steps. */
  readonly #scale: number;
  /** The tables of the game and of its navigation, by path. */
  readonly #tables: [string, { get(handle: number): { index: number } | undefined }][];
  readonly #navigation: Navigator<number>["tables"] | undefined;

  constructor(world: World, types: FieldTypes) {
    const { state, match } = this.#world = world as Simulation;
    this.#types = types;
    this.#scale = scaleOf(world);
    this.#tables = Object.entries(match.rules.schema.state ?? {})
      .filter(([, spec]) => "capacity" in spec)
      .map(([name]) => [`state.${name}`, state[name] as Table<AnyRow>]);
    this.#navigation = (world.navigation as unknown as Navigator<number> | undefined)?.tables;
    for (const [name, table] of Object.entries(this.#navigation ?? {})) {
      if (table) this.#tables.push([`navigation.${name}`, table]);
    }
  }

  /** The phase, the game's state, the players, any room, physics and navigation, and the generator. */
  tree(): Branch {
    const { phase, players, physics, block, match: { rules } } = this.#world;
    const random = block.words.subarray(rules.random.base, rules.random.base + rules.random.stride);
    return {
      phase,
      state: this.#state(),
      players: branch(players, (player) => [player.seat, playerOf(player)]),
      ...rules.door && { room: { locked: this.#world.room.isLocked } },
      ...rules.schema.physics && { physics: this.#physics(physics) },
      ...this.#navigation && { navigation: this.#obstaclesAndAgents(this.#navigation) },
      random: Array.from(random, (word) => (word >>> 0).toString(16).padStart(8, "0")).join(""),
    };
  }

  /** A player's input. */
  input(values: Readonly<Record<string, unknown>>): Branch {
    return branch(Object.entries(this.#world.match.rules.schema.input), ([name, { kind }]) => [
      name,
      plain(values[name], kind === "axis" || kind === "angle" ? this.#scale : undefined),
    ]);
  }

  /** An event's fields. */
  event({ type, data }: GameEvent): Branch {
    return this.#record(this.#world.match.rules.schema.events![type], data);
  }

  /** A typed command's fields. A request to the room is one too, which the game does not declare. */
  command(type: string, data: unknown): Branch {
    const fields = this.#world.match.rules.schema.commands?.[type];
    return fields ? this.#record(fields, data as AnyRow) : plain(data, undefined) as Branch;
  }

  #state(): Branch {
    const { state, match } = this.#world;
    return branch(Object.entries(match.rules.schema.state ?? {}), ([name, spec]) => {
      if (!("capacity" in spec)) return [name, this.#value(name, spec, state[name])];
      const rows = state[name] as Table<AnyRow>;
      return [name, branch(rows, (row) => [row.index, this.#record(spec.fields, row)])];
    });
  }

  #record(fields: Fields, values: Readonly<Record<string, unknown>>): Branch {
    return branch(Object.entries(fields), ([name, type]) => [
      name,
      this.#value(name, type, values[name]),
    ]);
  }

  #value(name: string, field: Field, value: unknown): Tree {
    const types = this.#types, { type } = field;
    switch (type?.kind) {
      case "record":
        return this.#record(type.fields, value as Record<string, unknown>);
      case "array":
      case "list":
        return this.#items(name, type.item, value as unknown[]);
      case "grid":
        return this.#grid(name, type.item, value as Grid<unknown>);
    }
    if (field === types.handle()) return this.#handle(name, value as number, field === types.int);
    return plain(value, field === types.fixed || field === types.vector ? this.#scale : undefined);
  }

  #items(name: string, item: Field, values: readonly unknown[]): Branch {
    return { ...Array.from(values, (value) => this.#value(name, item, value)) as object };
  }

  #grid(name: string, item: Field, { width, height, rows }: Grid<unknown>): Branch {
    const isListed = width * height <= MAX_LISTED_CELLS;
    return branch(rows.entries(), ([y, row]) => [
      y,
      isListed ? this.#items(name, item, row) : runs(row, (cell) => this.#value(name, item, cell)),
    ]);
  }

  #handle(name: string, word: number, mayBeInt: boolean): Tree {
    const named = POOLS.filter(([, noun]) => noun.test(name));
    if (!mayBeInt) {
      return word === 0 ? null : this.#target(word, named.length > 0 ? named : POOLS) ?? "gone";
    }
    // This engine's handles are plain integers. A row's is too large to be met by chance, but a
    // body's is as small as a score, and is believed only where the field's name says so.
    return this.#target(word, named) ?? word;
  }

  /** The path of the row, or else of each thing in `pools`, that has this handle. */
  #target(handle: number, pools: readonly typeof POOLS[number][]): string | undefined {
    for (const [path, table] of this.#tables) {
      const row = table.get(handle);
      if (row) return pathTo(path, `${row.index}`);
    }
    // Each pool numbers its own handles, so one number can be in several.
    const found = pools.filter(([name]) => this.#world.physics[name].exists(handle as never));
    return found.map(([name]) => pathTo(`physics.${name}`, `${handle}`)).join(" or ") || undefined;
  }

  #obstaclesAndAgents({ obstacles, agents }: Navigator<number>["tables"]): Branch {
    const owner = (word: number): Tree => this.#target(word, []) ?? word;
    return {
      obstacles: branch(
        obstacles,
        ({ index, points, radius, enabled, seeThrough, user }) => [index, {
          ...plain({ points: [...points], radius, enabled, seeThrough }, STEPS) as Branch,
          user: owner(user),
        }],
      ),
      ...agents && {
        agents: branch(agents, (agent) => {
          const { index, position, velocity, radius, speed, order, arrived, team } = agent;
          const real = plain({ position, velocity, radius, speed }, this.#scale) as Branch;
          const handles = {
            target: this.#handle("", agent.target, false),
            user: owner(agent.user),
          };
          return [index, { ...real, order, arrived, team, ...handles }];
        }),
      },
    };
  }

  /** Bodies, shapes and joints are listed by handle, which is all that the physics calls it by. */
  #physics(physics: Physics): Branch {
    const { bodies, shapes, joints, events } = physics, scale = scaleOf(physics);
    const real = (value: unknown): Tree => plain(value, scale);
    const scratch = { x: 0, y: 0 } as Vector;
    const body = (handle: number): Tree => handle ? pathTo("physics.bodies", `${handle}`) : null;
    const user = (word: number): Tree => this.#target(word, []) ?? word;
    return {
      bodies: branch(bodies, (id) => [id, {
        type: bodies.type(id),
        position: real(bodies.position(id, scratch)),
        angle: real(bodies.angle(id)),
        velocity: real(bodies.velocity(id, scratch)),
        angularVelocity: real(bodies.angularVelocity(id)),
        mass: real(bodies.mass(id)),
        awake: bodies.isAwake(id),
        user: user(bodies.user(id)),
        ...switchedOff(bodies, id),
      }]),
      shapes: branch(shapes, (id) => {
        const shape = shapes.describe(id), described = real(shape) as Branch;
        const owners = { body: body(shape.body), user: user(shapes.user(id)) };
        return [id, { ...described, ...owners, ...switchedOff(shapes, id) }];
      }),
      joints: branch(joints, (id) => {
        const joint = joints.describe(id), described = real(joint) as Branch;
        const ends = { bodyA: body(joint.bodyA), bodyB: body(joint.bodyB) };
        return [id, { ...described, ...ends, position: real(joints.position(id)) }];
      }),
      events: branch(Array(events.count).keys(), (index) => {
        const { type, sensor, bodyA, bodyB, point, normal, speed } = events.at(index);
        const impact = real({ point, normal, speed }) as Branch;
        return [index, { type, sensor, bodyA: body(bodyA), bodyB: body(bodyB), ...impact }];
      }),
    };
  }
}

/** The last three are there only in a game that declares `room`. */
function playerOf(player: Readonly<Record<string, unknown>>): Branch {
  const keys = ["id", "name", "connected", "ready", "bot", "team", "teamFixed"];
  return branch(keys.filter((key) => key in player), (key) => [key, player[key] as Tree]);
}

/** Only what is off is marked, so a world reads the same in a release that cannot switch things off. */
function switchedOff<Id>(pool: { isEnabled?(id: Id): boolean }, id: Id): Branch {
  return pool.isEnabled?.(id) === false ? { enabled: false } : {};
}

/** Any value that a field can give, however nested. Its numbers are fractions if it has a `scale`. */
function plain(value: unknown, scale: number | undefined): Tree {
  if (typeof value === "number") return scale ? decimal(Math.round(value * scale)) : value;
  if (typeof value === "string" || typeof value === "boolean") return value;
  if (typeof value !== "object" || value === null) return null;
  // An older live view has its members on its prototype, and gives them up as JSON.
  const members = (value as { toJSON?(): object }).toJSON?.() ?? value;
  return branch(Object.entries(members), ([name, member]) => [name, plain(member, scale)]);
}

/** What turns the fractions of a world, or of its physics, into steps. Release 1 has no `numbers`. */
function scaleOf({ numbers }: { readonly numbers?: string }): number {
  return numbers === "plain" ? STEPS : 1;
}

/** A row of cells as runs, each after its columns: `0-40 air, 41 rock, 42-511 air`. */
function runs(row: readonly unknown[], read: (cell: unknown) => Tree): string {
  const texts = new Map<unknown, string>(), found: string[] = [];
  const textOf = (cell: unknown): string => {
    if (!texts.has(cell)) texts.set(cell, typeof cell === "string" ? cell : formatTree(read(cell)));
    return texts.get(cell)!;
  };
  for (let start = 0, end = 1; start < row.length; start = end++) {
    const text = textOf(row[start]);
    while (end < row.length && (row[end] === row[start] || textOf(row[end]) === text)) end++;
    found.push(`${start}${end - start > 1 ? `-${end - 1}` : ""} ${text}`);
  }
  return found.join(", ");
}

/** The shortest decimal that stands for this word and no other: 0.35, not 0.350006103515625. */
function decimal(word: number): number {
  for (let scale = 1;; scale *= 10) {
    const rounded = Math.round(word / STEPS * scale) / scale;
    if (Math.round(rounded * STEPS) === word || scale > STEPS) return rounded;
  }
}

function branch<T>(items: Iterable<T>, entry: (item: T) => [string | number, Tree]): Branch {
  return Object.fromEntries(Array.from(items, entry));
}
