// How far a rollback moved things, in any game: no one has to say what is drawn.
import type { World } from "../../engine/game/contract.ts";
import type { Rules } from "../../engine/game/rules.ts";
import type { Simulation } from "../../engine/game/simulation.ts";
import { ONE } from "../../engine/math/fixed.ts";
import { sceneOf } from "../../engine/physics/physics.ts";
import { BODY, BODY_IS } from "../../engine/physics/storage/tables.ts";
import type { Region } from "../../engine/state/layout.ts";
import type { BlockTable } from "../../engine/state/table.ts";
import { placeFieldsOf } from "./place_fields.ts";

type AnyRow = Readonly<Record<string, unknown>>;
type Point = Readonly<Record<"x" | "y", number>>;

/** The distance between two versions of a row, in metres. */
type Ruler = (a: AnyRow, b: AnyRow) => number;

/** The worlds of a rollback, and the confirmed one that it started from. */
export interface Rollback {
  readonly before: World;
  readonly after: World;
  readonly confirmed: World;
}

/**
 * Makes a function that gives the furthest that a rollback moved anything, in metres: a body, an
 * agent, or a row with a `position` or `pos`, or with an `x` and a `y`. What is not yet in the
 * confirmed world is left out, since one handle may name different things in two predictions.
 */
export function correctionGauge(rules: Rules): (rollback: Rollback) => number {
  const singles = rulerOf(rules.state.record);
  const tables = [...rules.tables].flatMap(([name, { rows }]) => {
    const ruler = rulerOf(rows);
    return ruler ? [{ name, ruler }] : [];
  });
  const ofParts = rules.partTables.map(({ rows }) => rows)
    .filter(({ fields }) => fields.includes("position.x"));
  return (rollback) => {
    const { before, after, confirmed } = rollback as Record<keyof Rollback, Simulation>;
    let most = Math.max(
      bodiesMoved(before, after, confirmed),
      ...ofParts.map((rows) => partRowsMoved(rows, before, after, confirmed)),
      singles?.(before.state, after.state) ?? 0,
    );
    for (const { name, ruler } of tables) {
      const [was, is, known] = [before, after, confirmed].map((it) => it.state[name] as BlockTable);
      for (const row of is) {
        const old = known.get(row.handle) && was.get(row.handle);
        if (old) most = Math.max(most, ruler(old, row));
      }
    }
    return most;
  };
}

function rulerOf({ contents }: Region): Ruler | undefined {
  const place = placeFieldsOf(contents!);
  if (!place) return undefined;
  const { vector, xSteps, ySteps } = place;
  return (a, b) => {
    const from = (vector ? a[vector] : a) as Point, to = (vector ? b[vector] : b) as Point;
    const dx = (to.x - from.x) * xSteps, dy = (to.y - from.y) * ySteps;
    return Math.sqrt(dx * dx + dy * dy) / ONE;
  };
}

/** For a table of the engine's own, such as the agents. A row starts with its handle. */
function partRowsMoved(rows: Region, ...worlds: Simulation[]): number {
  const [was, is, known] = worlds.map(({ block }) => block.words);
  const end = Math.min(...worlds.map(({ block }) => block.end(rows)));
  const x = rows.fields.indexOf("position.x");
  let most = 0;
  for (let row = rows.base; row < end; row += rows.stride) {
    if (is[row] <= 0 || was[row] !== is[row] || known[row] !== is[row]) continue;
    const dx = is[row + x] - was[row + x], dy = is[row + x + 1] - was[row + x + 1];
    most = Math.max(most, dx * dx + dy * dy);
  }
  return Math.sqrt(most) / ONE;
}

function bodiesMoved(...worlds: Simulation[]): number {
  const [was, { words, bodies }, known] = worlds.map(({ physics }) => sceneOf(physics));
  let most = 0;
  for (let index = 0, { length } = bodies; index < length; index++) {
    const body = bodies.at(index), handle = words[body + BODY.HANDLE];
    if ((words[body + BODY.FLAGS] & BODY_IS.MOVABLE) === 0) continue;
    if (!was.bodies.has(handle) || !known.bodies.has(handle)) continue;
    const dx = words[body + BODY.X] - was.words[body + BODY.X];
    const dy = words[body + BODY.Y] - was.words[body + BODY.Y];
    most = Math.max(most, dx * dx + dy * dy);
  }
  return Math.sqrt(most) / ONE;
}
