import { Narrowing } from "../../../engine/game/narrowing.ts";
import type { Rules } from "../../../engine/game/rules.ts";
import type { Simulation } from "../../../engine/game/simulation.ts";
import { ONE } from "../../../engine/math/fixed.ts";
import { complain } from "../../../engine/members.ts";
import { sceneOf } from "../../../engine/physics/physics.ts";
import { BODY, BODY_IS, JOINT } from "../../../engine/physics/storage/tables.ts";
import { NO_ROW, rowAt } from "../../../engine/state/narrow.ts";
import type { Fields } from "../../../engine/state/row.ts";
import type { BlockTable, Row } from "../../../engine/state/table.ts";
import { listOf, type Owned } from "./owned.ts";
import { Places } from "./places.ts";

/** What is covered stays so until it is this much further away, or it would flicker at the border. */
const LEAVING_REACH = 1.15;

/** A game's word on what is a player's own. */
type OwnOf = (world: Simulation, seat: number) => unknown;

/** The seats that are predicted for. */
type Seats = readonly { readonly seat: number }[];

/** Chooses what a prediction covers: the players' own things, what is near, and what is nowhere. */
export class Coverage {
  readonly #rules: Rules;
  readonly #own: OwnOf;
  /** In steps of a `Fixed`. */
  readonly #reach: number;
  readonly #narrowing: Narrowing;
  readonly #places: Places;
  /** The x and the y of each hero. */
  readonly #centres: number[] = [];
  readonly #owned: Exclude<Owned, undefined>[] = [];
  /** For each table, the indices within the origin's extent that no absent row has reserved. */
  readonly #open: number[][];
  /** The handles of the rows that the prediction has spawned since it last began. */
  readonly #judged = new Set<number>();

  constructor(rules: Rules, own: OwnOf, withinMetres: number) {
    this.#rules = rules;
    this.#own = own;
    this.#reach = withinMetres * ONE;
    this.#narrowing = new Narrowing(rules, { isSecret: false });
    this.#places = new Places(rules);
    this.#open = this.#places.tables.map(() => []);
    if (!this.#places.areNone) return;
    const remedy = "Give rows a vector called position, or an x and a y.";
    complain(`predictOnly can leave out nothing, since no row says where it is. ${remedy}`, false);
  }

  /** Makes `origin`, which holds what was covered last time, the covered part of `source`. */
  narrow(source: Simulation, origin: Simulation, seats: Seats): void {
    const narrowing = this.#narrowing, places = this.#places, { block } = source;
    const { words } = block, was = origin.block.words;
    this.#survey(source, seats);
    narrowing.omitAll(source);
    for (const it of this.#owned) {
      if (typeof it === "number") narrowing.keepBody(it);
      else narrowing.keep(it);
    }
    places.tables.forEach((table, t) => {
      const { rows } = table, live = source.state[table.name] as BlockTable, open = this.#open[t];
      open.length = 0;
      for (let i = 0, row = rows.base, end = block.end(rows); row < end; i++, row += rows.stride) {
        if (words[row] > 0) {
          if (places.find(table, row) && !this.#isNear(was[row] === words[row])) continue;
          narrowing.keep(live.at(i)!);
        }
        open.push(i);
      }
    });
    if (this.#rules.schema.physics) this.#keepBodies(source, was);
    narrowing.copyTo(origin);
    this.#judged.clear();
  }

  /** Takes out of `world` what its last step spawned beyond the border, such as a wave far away. */
  dropStrays(world: Simulation, origin: Simulation, seats: Seats): void {
    const born = this.#newRows(world, origin);
    if (born.length === 0) return;
    this.#survey(world, seats);
    const strays = born.filter((row) =>
      !this.#owned.includes(row) && this.#places.findRow(row.handle) && !this.#isNear(false)
    );
    for (const { handle } of born) this.#judged.add(handle);
    if (strays.length === 0) return;
    this.#narrowing.keepAll(world);
    for (const row of strays) this.#narrowing.omit(row);
    this.#narrowing.copyTo(world);
  }

  /** The rows that are not in the origin, and have not been judged yet. */
  #newRows(world: Simulation, origin: Simulation): Row<Fields>[] {
    const born: Row<Fields>[] = [];
    this.#places.tables.forEach(({ name }, t) => {
      const is = world.state[name] as BlockTable, was = origin.state[name] as BlockTable;
      const check = (index: number): void => {
        const row = is.at(index);
        if (row && !was.get(row.handle) && !this.#judged.has(row.handle)) born.push(row);
      };
      this.#open[t].forEach(check);
      for (let index = was.extent; index < is.extent; index++) check(index);
    });
    return born;
  }

  /** Asks the game what is the players' own, and finds their heroes. */
  #survey(world: Simulation, seats: Seats): void {
    const places = this.#places, owned = this.#owned;
    places.survey(world);
    owned.length = this.#centres.length = 0;
    for (const { seat } of seats) {
      if (!world.players.at(seat)) continue;
      const things = listOf(this.#own(world, seat)), [hero] = things;
      for (const it of things) if (it) owned.push(it);
      if (!hero || this.#reach === 0) continue;
      const isFound = typeof hero === "number"
        ? places.findBody(hero)
        : places.findRow(hero.handle);
      if (isFound) this.#centres.push(places.x, places.y);
    }
  }

  /** Whether the place that was last found is within reach of a hero. */
  #isNear(wasCovered: boolean): boolean {
    const centres = this.#centres, { x, y } = this.#places;
    const reach = wasCovered ? LEAVING_REACH * this.#reach : this.#reach;
    for (let i = 0; i < centres.length; i += 2) {
      const dx = x - centres[i], dy = y - centres[i + 1];
      if (dx * dx + dy * dy <= reach * reach) return true;
    }
    return false;
  }

  /**
   * A body that no row owns is kept if it is near. So is one that is kinematic or has a joint,
   * wherever it is, since a hero may stand on it, and half a bridge would fall.
   */
  #keepBodies({ physics, block }: Simulation, was: Int32Array): void {
    const { words, bodies, joints } = sceneOf(physics);
    const keep = (body: number): void => {
      const isOwned = rowAt(block, words[body + BODY.USER]) !== NO_ROW || this.#places.isHeld(body);
      if (!isOwned) this.#narrowing.keepBody(words[body]);
    };
    for (let i = 0, count = bodies.length; i < count; i++) {
      const body = bodies.at(i), flags = words[body + BODY.FLAGS];
      if ((flags & BODY_IS.MOVABLE) === 0) continue;
      this.#places.findBody(words[body]);
      if (flags & BODY_IS.KINEMATIC || this.#isNear(was[body] === words[body])) keep(body);
    }
    for (let i = 0, count = joints.length; i < count; i++) {
      const joint = joints.at(i);
      if (words[joint] === 0) continue;
      keep(bodies.at(words[joint + JOINT.BODY_A]));
      keep(bodies.at(words[joint + JOINT.BODY_B]));
    }
  }
}
