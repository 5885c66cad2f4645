import { oneLine, onStopSignal, runCommand } from "../command/mod.ts";
import { type BuiltInGames, loadGame } from "../../net/host/load_game.ts";
import { BOT_FLAGS } from "./flags.ts";
import { type Plan, planRun } from "./plan.ts";
import { reportOf } from "./report.ts";
import { runBots } from "./run.ts";
import { SessionFile } from "./session_file.ts";
import type { Tally } from "./tally.ts";
import { statusLine, summary, tooSlowWarning } from "./text.ts";
import { breaches } from "./thresholds.ts";

const SPEC = {
  name: "deno run bot",
  summary: "Plays a game on a server with bots, each a whole client with a socket of its own, " +
    "and reports what they saw.",
  flags: BOT_FLAGS,
  notes: "With TICKWIRE_SECRET set, the bots sign their own admissions.\n" +
    "A run fails on a bot that is not live at the end, a desync, or a threshold that is passed.",
};

/** The bot command: flags in, headless players out, and a report at the end. */
export function runBotCommand(builtInGames: BuiltInGames, args = Deno.args): Promise<never> {
  return runCommand(SPEC, async (flags) => {
    const signalled = new Promise(onStopSignal);
    // The task cannot know whether a file will be named, so it grants writing beforehand.
    if (flags.session === undefined) Deno.permissions.revokeSync({ name: "write" });
    const plan = planRun(flags, Deno.env.get("TICKWIRE_SECRET") || undefined);
    const game = await loadGame(flags.game, builtInGames);
    const session = flags.session === undefined
      ? undefined
      : await SessionFile.open(flags.session, game.game.identity);

    const progress = Deno.stderr.isTerminal() ? statusShower(plan) : undefined;
    const tally = await runBots(plan, { game, session, signalled, progress });
    if (progress) showInPlace("");

    const report = reportOf(plan, tally);
    const failings = failingsOf(plan, tally);
    if (tally.joined > 0) failings.push(...breaches(report, flags));
    await session?.flush().catch((error) => failings.push(error));
    if (flags.json) console.log(JSON.stringify(report));
    else if (tally.joined > 0) console.log(summary(report));
    if (report.tester.tooSlow) console.error(tooSlowWarning(report));
    if (tally.faults.step) console.error(tally.faults.step.message);
    for (const failing of failings) console.error(oneLine(failing));
    return failings.length > 0 ? 1 : 0;
  }, args);
}

function failingsOf({ bots }: Plan, { failures, joined, run }: Tally): string[] {
  const causes = Object.values(failures).sort((a, b) => b.count - a.count);
  if (joined === 0) return [causes[0].message];
  const lines = causes.map(({ count, message }) => `${count} of ${bots} bots failed. ${message}`);
  if (run.totals.desyncs === 0) return lines;
  const remedy = "Find the cause with `deno run sync-test`.";
  return [...lines, `The bots' worlds left the server's ${run.totals.desyncs} times. ${remedy}`];
}

function statusShower(plan: Plan): (tally: Tally) => void {
  const startMs = performance.now();
  return (tally) => showInPlace(statusLine(reportOf(plan, tally), performance.now() - startMs));
}

/** Rewrites the terminal's last line. Wrapping is off meanwhile, so that it stays one line. */
function showInPlace(line: string): void {
  Deno.stderr.writeSync(new TextEncoder().encode(`\r\x1b[?7l${line}\x1b[K\x1b[?7h`));
}
