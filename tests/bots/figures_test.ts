// The arithmetic between what the bots see and what they report.
import { assert, assertEquals, assertMatch, assertThrows } from "@std/assert";
import { Random } from "../../mod.ts";
import { ClientTotals, summarize } from "../../net/client/stats.ts";
import { BOT_FLAGS } from "../../cli/bot/flags.ts";
import { Histogram } from "../../net/client/histogram.ts";
import { Ledger } from "../../cli/bot/ledger.ts";
import { planRun } from "../../cli/bot/plan.ts";
import { reportOf } from "../../cli/bot/report.ts";
import { countCause, Tally } from "../../cli/bot/tally.ts";
import { statusLine } from "../../cli/bot/text.ts";
import { breaches } from "../../cli/bot/thresholds.ts";
import { parseCall, UsageError } from "../../cli/command/mod.ts";

const plan = (line) => planRun(parseCall({ flags: BOT_FLAGS }, line.split(" ")).flags, undefined);

function play(totals, ticks, missedInputs) {
  totals.playedMs += ticks * 20;
  totals.confirmedTicks += ticks;
  totals.missedInputs += missedInputs;
  totals.hashChecks += ticks;
}

Deno.test("percentiles of merged histograms are within 1% of those of all their samples", () => {
  const random = new Random(1), halves = [new Histogram(), new Histogram()];
  const samples = Array.from({ length: 20_000 }, () => 10 ** (4 * random.float()));
  samples.forEach((ms, i) => halves[i % 2].add(ms));
  const merged = halves[0].merge(structuredClone(halves[1])).percentiles();
  samples.sort((a, b) => a - b);
  for (const percent of [50, 95, 99]) {
    assert(Math.abs(merged[`p${percent}`] / samples[200 * percent - 1] - 1) <= 0.0101);
  }
  assertEquals(Object.values(new Histogram().percentiles()), [0, 0, 0, 0, 0, 0]);
});

Deno.test("rates leave out warm-ups and rests, and counts cover every connection", () => {
  const ledger = new Ledger();
  for (const missed of [1, 3]) {
    const totals = new ClientTotals();
    ledger.setMeasuring(false);
    ledger.follow(totals);
    play(totals, 50, 50);
    ledger.setMeasuring(true);
    play(totals, 100, missed);
  }
  const { missedInputRate, ticksPerSecond, hashChecks } = summarize([ledger.run]);
  assertEquals([missedInputRate, ticksPerSecond, hashChecks], [0.02, 50, 300]);
});

Deno.test("each threshold fails only on its wrong side, and none passes on an empty run", () => {
  const tally = new Tally(), one = plan("--bots 1");
  assertMatch(breaches(reportOf(one, tally), { maxStallRate: 1 })[0], /Nothing was measured/);
  play(tally.run.totals, 100, 2);
  Object.assign(tally.run.totals, { stalledMs: 100, seatsLost: 3 });
  tally.roundTrip.add(40);
  tally.join.add(400);
  tally.confirmation.add(80);
  const report = reportOf(one, tally);
  const passingAndFailing = {
    maxMissedInputRate: [0.02, 0.019],
    maxStallRate: [0.05, 0.049],
    minTicksPerSecond: [50, 51],
    maxSeatsLost: [3, 2],
    maxRoundTrip: [40, 39],
    maxJoinTime: [400, 390],
    maxConfirmation: [80, 78],
  };
  for (const [key, limits] of Object.entries(passingAndFailing)) {
    assertEquals(limits.map((limit) => breaches(report, { [key]: limit }).length), [0, 1], key);
  }
  assertMatch(statusLine(report, 2500), /^2 s +0\/1 live +50.0 ticks\/s .* missed 2.00%/);
});

Deno.test("a server that invents causes cannot grow the report", () => {
  const { failures } = new Tally();
  for (let i = 0; i < 100; i++) countCause(failures, { code: `cause ${i}`, message: "" });
  assertEquals([Object.keys(failures).length, failures.other.count], [33, 68]);
});

Deno.test("a short run still has something to measure", () => {
  assertEquals(plan("--duration 20 --ramp 4").warmupMs, 3000);
  assertEquals(plan("--duration 2").warmupMs, 1000);
  assertEquals(plan("--duration 4 --bots 1000").rampMs, 2000);
  assertThrows(() => plan("--server localhost"), UsageError, "a host and a port");
  assertEquals(plan("--server https://example.invalid/eu").server, "https://example.invalid/eu/");
});
