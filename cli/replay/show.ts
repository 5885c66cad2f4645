// `replay show`: one tick.
import { ReplayError } from "../../net/record/error.ts";
import type { ExaminedStint } from "../../net/record/first_difference.ts";
import { readFrames } from "../../net/record/frames.ts";
import { formatCommand, type TickDescription } from "../../net/record/inspect.ts";
import type { Recording } from "../../net/record/recording.ts";
import { stintAt } from "../../net/record/stints.ts";
import { type Branch, formatTree, isBranch, isVector, pathTo } from "../../net/record/tree.ts";

/** Throws a `ReplayError` unless the replay holds the world of `tick`. */
export function checkTick({ lastTick, gaps, fault }: Recording, tick: number): void {
  const gap = gaps.find((it) => it.firstTick <= tick && tick < it.lastTick);
  if (gap) {
    throw new ReplayError(`Ticks ${gap.firstTick} to ${gap.lastTick} were not recorded.`, { tick });
  }
  if (tick <= lastTick) return;
  const why = fault?.tick === tick ? `: the game ${fault.overtime ? "hung" : "threw"} on it` : "";
  throw new ReplayError(`It has no tick ${tick}${why}. Its ticks are 0 to ${lastTick}.`, { tick });
}

/** What `show --json` prints. */
export function describe(
  recording: Recording,
  stints: readonly ExaminedStint[],
  tick: number,
  seat?: number,
): Promise<TickDescription> {
  const frame = readFrames(recording).find((it) => it.tick >= tick);
  const { examiner } = stintAt(stints, tick);
  return examiner.describe(tick, frame?.tick === tick ? frame : undefined, seat);
}

/** What `show` prints. */
export function showLines(described: TickDescription, tickRate: number): string[] {
  const { tick, inputs, seatChanges, commands, events } = described;
  const sections = {
    Inputs: inputs.map(({ seat, name, missed, input }) =>
      `seat ${seat} ${JSON.stringify(name)}: ${formatTree(input)}${missed ? " (missed)" : ""}`
    ),
    Seats: seatChanges.map(({ seat, kind, ...rest }) =>
      `seat ${seat} ${kind}${kind === "joined" ? `: ${formatTree(rest)}` : ""}`
    ),
    Commands: commands.map((command) => `seat ${command.seat}: ${formatCommand(command)}`),
    Events: events.map(({ type, key, data }) => `${type}, key ${key}: ${formatTree(data)}`),
  };
  return [
    `Tick ${tick}, at ${(tick / tickRate).toFixed(3)} s. It changed *, added + and removed -.`,
    ...worldLines(described),
    ...Object.entries(sections).flatMap(([title, lines]) =>
      lines.length > 0 ? [`${title}:`, ...lines.map((line) => `  ${line}`)] : [`${title}: none`]
    ),
  ];
}

function worldLines({ world, changes }: TickDescription): string[] {
  const changeAt = new Map(changes.map((change) => [change.path, change]));
  const removedFrom = Map.groupBy(
    changes.filter(({ after }) => after === undefined),
    ({ path }) => path.replace(/(\[\d+\]|\.[^.[]+)$/, ""),
  );

  function* linesOf(
    branch: Branch,
    parent: string,
    indent: string,
    isNew: boolean,
  ): Generator<string> {
    for (const [name, tree] of Object.entries(branch)) {
      const path = pathTo(parent, name), label = indent + pathTo("", name);
      const change = changeAt.get(path), isAdded = isNew || (!!change && !("before" in change));
      let before = change?.before;
      if (isBranch(tree) && isVector(tree)) {
        const [x, y] = ["x", "y"].map((axis) => changeAt.get(pathTo(path, axis))?.before);
        if ((x ?? y) !== undefined) before = { x: x ?? tree.x, y: y ?? tree.y };
      } else if (isBranch(tree) && (Object.keys(tree).length > 0 || removedFrom.has(path))) {
        yield `${isAdded ? "+" : " "} ${label}`;
        yield* linesOf(tree, path, `${indent}  `, isAdded);
        continue;
      }
      const was = before === undefined ? "" : `, was ${formatTree(before)}`;
      yield `${isAdded ? "+" : was ? "*" : " "} ${label}: ${formatTree(tree)}${was}`;
    }
    for (const { path, before } of removedFrom.get(parent) ?? []) {
      yield `- ${indent}${path.slice(parent.length)}: ${formatTree(before)}`;
    }
  }
  return [...linesOf(world, "", "", false)];
}
