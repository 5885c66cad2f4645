// `deno task fuzz`: seeded fuzzing of every parser.
import { flag, runCommand } from "../cli/command/mod.ts";
import { within } from "../net/lobby/clock.ts";
import { systemClock } from "../net/host/system_clock.ts";
import { type Batch, type Outcomes, type TargetName, TARGETS } from "./fuzz/batch.ts";
import type { Reply } from "./fuzz/worker.ts";

const BATCH_CASES = 2000;
/** A batch takes under a second. */
const HANG_MS = 120_000;
const NAMES = Object.keys(TARGETS) as TargetName[];

const spec = {
  name: "deno task fuzz",
  summary: "Feeds every parser changed input. No exception may escape, nothing may hang, and no " +
    "length in the input may decide an allocation.",
  flags: {
    cases: flag.integer({ min: 1, max: 1e10, default: 200_000, help: "Cases, over all targets." }),
    target: flag.choice(NAMES, { help: "Give all the cases to this one." }),
    seed: flag.integer({ min: 0, max: 2 ** 30, default: 1, help: "That of the first batch." }),
  },
};

await runCommand(spec, async (flags) => {
  const worker = new Worker(new URL("./fuzz/worker.ts", import.meta.url), { type: "module" });
  const ask = async (batch: Batch): Promise<Reply> => {
    const reply = new Promise<Reply>((resolve) => worker.onmessage = ({ data }) => resolve(data));
    worker.postMessage(batch);
    return await within(systemClock, HANG_MS, reply) ?? { failure: "It hung." };
  };
  let total = 0;
  for (const target of flags.target ? [flags.target] : NAMES) {
    const wanted = flags.target ? flags.cases : flags.cases * TARGETS[target].share / 100;
    const outcomes: Outcomes = {};
    let done = 0;
    for (let seed = flags.seed; done < wanted; seed++) {
      const reply = await ask({ target, seed, cases: BATCH_CASES });
      if ("failure" in reply) {
        console.error(reply.failure);
        console.error(`Repeat it: deno task fuzz --target ${target} --seed ${seed} --cases 1`);
        return 1;
      }
      for (const [outcome, count] of Object.entries(reply.outcomes)) {
        outcomes[outcome] = (outcomes[outcome] ?? 0) + count;
        done += count;
      }
    }
    const counts = Object.entries(outcomes).map(([outcome, count]) => `${count} ${outcome}`);
    console.log(`${target.padEnd(17)}${String(done).padStart(9)}  ${counts.join(", ")}`);
    total += done;
  }
  console.log(`${total} cases, and no failure.`);
});
