// What `replay rerun` prints.
import type { RerunReport, RunEnd } from "../../net/record/rerun.ts";
import { formatTree } from "../../net/record/tree.ts";

/** Fields that are listed. `--json` has them all. */
const MAX_FIELDS = 16;

export function rerunLines(report: RerunReport): string[] {
  const { addedFields, removedFields, notes, recorded, rerun } = report;
  return [
    ...notes,
    ...addedFields.length > 0 ? [`Only the new rules have ${addedFields.join(", ")}.`] : [],
    ...removedFields.length > 0 ? [`Only the old rules have ${removedFields.join(", ")}.`] : [],
    ...differenceLines(report),
    `Recorded  ${outcomeLine(recorded)}`,
    `Rerun     ${outcomeLine(rerun)}`,
    ...rerun.fault?.stack?.split("\n").map((line) => `    ${line}`) ?? [],
  ];
}

function differenceLines({ compared, difference, recorded, rerun }: RerunReport): string[] {
  const advice = "Give --recorded-game PATH, the source that made the replay.";
  if (rerun.fault?.tick === 0) return [];
  if (!compared) return [`The worlds cannot be compared without the old rules. ${advice}`];
  if (!difference) {
    return [`No field differs, over ${Math.min(recorded.lastTick, rerun.lastTick)} ticks.`];
  }
  const { tick, fieldsTick, fields } = difference,
    first = `The first difference is on tick ${tick}`;
  if (fields.length === 0) return [`${first}. Its fields need the old rules. ${advice}`];
  const later = fieldsTick === tick ? "" : `. At the next checkpoint, on tick ${fieldsTick}`;
  return [
    `${first}${later} (recorded | rerun):`,
    ...fields.slice(0, MAX_FIELDS).map((it) =>
      `  ${it.path}: ${formatTree(it.recorded)} | ${formatTree(it.rerun)}`
    ),
    ...fields.length > MAX_FIELDS ? [`  and ${fields.length - MAX_FIELDS} more`] : [],
  ];
}

function outcomeLine({ lastTick, finishedTick, result, fault }: RunEnd): string {
  if (fault) return `threw on tick ${fault.tick}: ${fault.message}`;
  if (finishedTick === null) return `had not finished by tick ${lastTick}, where the inputs end`;
  return `finished on tick ${finishedTick}: ${JSON.stringify(result)}`;
}
