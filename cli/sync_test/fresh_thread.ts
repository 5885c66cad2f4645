// A worker that has loaded the game and played none of it, as a late joiner's process has. Worlds in
// one thread share the game's module variables, so only this can tell that a tick depends on one
// that was set long ago.
import { Match } from "../../engine/game/match.ts";
import type { MatchConfig } from "../../engine/game/match_config.ts";
import { Block } from "../../engine/state/block.ts";
import { Finding } from "./finding.ts";
import { checkReplay, type Recorded } from "./rollbacks.ts";

/** What the worker is sent. Of each block, only the words survive the journey. */
export interface Errand {
  readonly module: string;
  readonly config: MatchConfig;
  readonly ticks: readonly Recorded[];
}

/** What it answers: a finding's parts, or nothing. */
export type Answer = ConstructorParameters<typeof Finding> | undefined;

async function check({ module, config, ticks }: Errand): Promise<Answer> {
  const match = new Match((await import(module)).default, config);
  const revived = ticks.map((tick) => {
    const block = new Block(match.rules.layout);
    block.words.set(tick.block.words);
    return { ...tick, block };
  });
  try {
    checkReplay(match.createWorld(), revived, "in a newly loaded copy of the game");
  } catch (error) {
    if (error instanceof Finding) return [error.tick, error.what, error.remedy];
    throw error;
  }
}

const port = self as unknown as Pick<Worker, "onmessage" | "postMessage">;
port.onmessage = async ({ data }) => port.postMessage(await check(data));
