// The comparisons, as lines for a terminal and as tables for the docs.
import type { Quality, Spread } from "./quality.ts";

/** One comparison, as `--json` gives it. */
export interface Result {
  readonly scene: string;
  readonly measure: "step" | "snapshot" | "rollback" | "path" | "crowd";
  readonly peer: string;
  readonly tickwireMicros: number;
  readonly peerMicros: number;
}

/** One of a scene's errors, beside Box2D's. */
export interface Accuracy {
  readonly scene: string;
  readonly measure: keyof Quality;
  readonly tickwire: Spread;
  readonly box2d: Spread;
}

const TITLES: Record<string, string> = { rapier: "Rapier", box2d: "Box2D", planck: "planck" };

/** A number to three significant digits. */
export function digits(value: number): string {
  return value.toLocaleString("en", { maximumSignificantDigits: 3 });
}

/** The line above those of `resultLine` and `accuracyLine`. */
export function headingLine(): string {
  return line("scene", "measure", "peer", "Tickwire µs", "peer µs", "ratio");
}

/** A comparison of speed. */
export function resultLine(result: Result): string {
  const { scene, measure, peer, tickwireMicros, peerMicros } = result;
  return line(scene, measure, peer, digits(tickwireMicros), digits(peerMicros), times(result));
}

/** A comparison of errors. */
export function accuracyLine({ scene, measure, tickwire, box2d }: Accuracy): string {
  const both = (of: keyof Spread): string =>
    `${of} ${millimetres(tickwire[of])} mm against ${millimetres(box2d[of])}`;
  return `${line(scene, measure, "box2d")}${both("mean")}, ${both("worst")}`;
}

/** For each peer, the range and the geometric mean of the speed over its steps and its rollbacks. */
export function summaryLines(results: readonly Result[]): string[] {
  const timed = results.filter(({ measure }) => measure !== "snapshot");
  const groups = Map.groupBy(timed, ({ measure, peer }) => `A ${measure} over ${TITLES[peer]}'s`);
  return [...groups].map(([title, group]) => {
    const sorted = group.toSorted((a, b) => speedOf(a) - speedOf(b));
    const [least, most] = [sorted[0], sorted.at(-1)!].map((end) => `${times(end)} (${end.scene})`);
    const logs = group.reduce((sum, result) => sum + Math.log(speedOf(result)), 0);
    const mean = digits(Math.exp(logs / group.length));
    return `${title}: from ${least} to ${most}, with a geometric mean of ${mean}×.`;
  });
}

/** A Markdown table of the steps, and of the rollbacks beside Rapier's. */
export function speedTable(results: readonly Result[]): string {
  const shown = results.filter(({ measure, peer }) =>
    measure === "step" || measure === "rollback" && peer === "rapier"
  );
  const rows = [...Map.groupBy(shown, ({ scene }) => scene)].map(([scene, group]) => {
    const row: Record<string, string> = { Scene: scene };
    for (const result of group) {
      row[`A ${result.measure}, µs`] = digits(result.tickwireMicros);
      row[`${result.measure === "step" ? "Over" : "Rollback over"} ${TITLES[result.peer]}`] = times(
        result,
      );
    }
    return row;
  });
  return table(rows);
}

/** A Markdown table of the errors, in millimetres. */
export function accuracyTable(accuracies: readonly Accuracy[]): string {
  return table(accuracies.map(({ scene, measure, tickwire, box2d }) => ({
    "Error, mm": `${scene}, ${measure === "gap" ? "joint gap" : measure}`,
    "Mean": millimetres(tickwire.mean),
    "Box2D's mean": millimetres(box2d.mean),
    "Worst": millimetres(tickwire.worst),
    "Box2D's worst": millimetres(box2d.worst),
  })));
}

function speedOf({ tickwireMicros, peerMicros }: Result): number {
  return peerMicros / tickwireMicros;
}

function times(result: Result): string {
  return `${digits(speedOf(result))}×`;
}

function millimetres(metres: number): string {
  return (1000 * metres).toFixed(2);
}

function line(...cells: string[]): string {
  return cells.map((cell, i) => i < 3 ? cell.padEnd(10) : cell.padStart(12)).join("");
}

function table(rows: readonly Record<string, string>[]): string {
  const titles = [...new Set(rows.flatMap(Object.keys))];
  const rule = titles.map((_, i) => i === 0 ? "---" : "--:");
  return [titles, rule, ...rows.map((row) => titles.map((title) => row[title] ?? ""))]
    .map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}
