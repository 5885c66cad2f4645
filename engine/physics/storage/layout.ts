/**
 * Where a game's physics lies in its blocks, and the options that are fixed with it.
 *
 * @module
 */
import { vector } from "../../math/vector.ts";
import type { Layout, Region } from "../../state/layout.ts";
import type { PhysicsOptions } from "../definitions.ts";
import { MAX_BODIES, MAX_CONTACTS, MAX_JOINTS, MAX_SHAPES, MAX_VERTICES } from "./limits.ts";
import { toWord, UNIT } from "./numbers.ts";
import { BODY, CONTACT, EVENT, HEADER, JOINT, POOL_HEADER, SHAPE } from "./tables.ts";
import { checkFixed, checkInteger, checkVector } from "./validation.ts";

/** Where one game's physics lies in its blocks, and its settings. */
export interface PhysicsLayout {
  /** The header, then a `POOL_HEADER` for each of the next four. */
  readonly header: Region;
  /** Rows of `BODY`. */
  readonly bodies: Region;
  /** Rows of `SHAPE`. */
  readonly shapes: Region;
  /** Rows of `POLYGON`. */
  readonly polygons: Region;
  /** Rows of `JOINT`. */
  readonly joints: Region;
  /** Rows of `CONTACT`. */
  readonly contacts: Region;
  /** Rows of `EVENT`. */
  readonly events: Region;
  /** Rightward gravity. */
  readonly gravityX: number;
  /** Upward gravity. */
  readonly gravityY: number;
  /** Whether bodies may sleep. */
  readonly sleeping: boolean;
  /** The slowest impact that bounces. */
  readonly bounceSpeed: number;
  /** The slowest impact that is a hit. */
  readonly hitSpeed: number;
}

/** Adds the physics' regions to a game's layout. Throws if an option is outside its limits. */
export function layOutPhysics(layout: Layout, options: PhysicsOptions): PhysicsLayout {
  const bodies = checkInteger("physics.bodies", options.bodies ?? 256, 0, MAX_BODIES);
  const gravity = options.gravity ?? vector(0, -10);
  checkVector("physics.gravity", gravity, 1000 * UNIT);
  // What gravity gives in 0.1 s.
  const bounceSpeed = options.bounceSpeed ??
    toWord(Math.sqrt(gravity.x * gravity.x + gravity.y * gravity.y) / 10);

  function table(name: PhysicsTable, fallback: number, max: number, fields: string[]): Region {
    const rows = checkInteger(`physics.${name}`, options[name] ?? Math.min(fallback, max), 0, max);
    return layout[PAGED.includes(name) ? "pagedRows" : "rows"](`physics.${name}`, rows, fields);
  }

  const poolWords = POOLS.flatMap((pool) => namesOf(POOL_HEADER).map((name) => `${pool}.${name}`));
  const vertices = Array.from({ length: MAX_VERTICES }, (_, i) => [`x${i + 1}`, `y${i + 1}`])
    .flat();
  return {
    header: layout.record("physics", [...namesOf(HEADER), ...poolWords]),
    bodies: table("bodies", bodies, MAX_BODIES, namesOf(BODY)),
    shapes: table("shapes", 2 * bodies, MAX_SHAPES, namesOf(SHAPE)),
    polygons: table("polygons", bodies, MAX_SHAPES, ["handle", ...vertices]),
    joints: table("joints", Math.ceil(bodies / 4), MAX_JOINTS, namesOf(JOINT)),
    contacts: table("contacts", 5 * bodies, MAX_CONTACTS, namesOf(CONTACT)),
    events: table("events", 2 * bodies, MAX_CONTACTS, namesOf(EVENT)),
    gravityX: gravity.x,
    gravityY: gravity.y,
    sleeping: options.sleeping ?? true,
    bounceSpeed: checkFixed("physics.bounceSpeed", bounceSpeed, 0),
    hitSpeed: checkFixed("physics.hitSpeed", options.hitSpeed ?? UNIT, 0),
  };
}

/** The tables whose rows have handles, in the order of their `POOL_HEADER`s. */
export const POOLS = ["bodies", "shapes", "polygons", "joints"] as const;

type PhysicsTable = typeof POOLS[number] | "contacts" | "events";

/** The tables that hold a level, most of which stands still. */
const PAGED: readonly PhysicsTable[] = ["bodies", "shapes", "polygons"];

/** What a desync report calls a row's words: `velocityX` for `VELOCITY_X`. */
function namesOf(offsets: Readonly<Record<string, number>>): string[] {
  const names: string[] = [];
  for (const [key, offset] of Object.entries(offsets)) {
    if (key === "STRIDE") continue;
    // A word with two uses goes by the first.
    names[offset] ??= key.toLowerCase().replace(
      /_(.)/g,
      (_, letter: string) => letter.toUpperCase(),
    );
  }
  return names;
}
