// `deno task bench:isolation`: what one room's trouble, or a rush of joins, costs those who play.
import { setTimeout as sleep } from "node:timers/promises";
import { flag, runCommand } from "../cli/command/mod.ts";
import type { Settings } from "../engine/game/settings.ts";
import { rulesOf } from "../engine/game/rules.ts";
import { connect } from "../net/connect/connect.ts";
import { openUdp } from "../net/host/udp_transport.ts";
import { encodeJoinRequest } from "../net/protocol/join.ts";
import trouble, { misbehaviour } from "../tests/host/trouble.ts";
import { ROOT, type ServerProcess, spawnServer, until } from "../tests/support/processes.ts";

misbehaviour.isOn = false;

type Player = ReturnType<typeof connect<typeof trouble.schema>>;
/** Plays a scene beside `players`, and gives its figures and whether they are within its limits. */
type Scene = (server: ServerProcess, players: Player[]) => Promise<[string, boolean]>;

const spec = {
  name: "deno task bench:isolation",
  summary: "Measures what a hang, a slow step and a rush of joins do to the other rooms.",
  flags: {
    rounds: flag.integer({ min: 1, max: 100, default: 3, help: "Runs of each scene." }),
    udp: flag.choice(["standard", "batch"], { default: "standard", help: "The server's sockets." }),
  },
};

const SCENES: Record<string, Scene> = {
  "an endless step": async (server, players) => {
    const guilty = await play(server, "guilty");
    guilty.sendCommand("busy 1000000000");
    const gapMs = await longestGapMs(players, 3000);
    return [`the others stood still for ${Math.round(gapMs)} ms`, gapMs < 2000];
  },
  "a step of 18 ms": slowStep(18),
  "a step of 70 ms": slowStep(70),
  "40 rooms of 1 ms a step": rush(40, { stepUs: 1000 }),
  "40 rooms of 50 ms a setup": rush(40, { setupMs: 50 }),
  "500 rooms": rush(500, {}),
};

await runCommand(spec, async ({ rounds, udp }) => {
  let status = 0;
  for (const [name, scene] of Object.entries(SCENES)) {
    for (let round = 0; round < rounds; round++) {
      const game = `${ROOT}tests/host/trouble.ts`;
      await using server = await spawnServer(["--game", game, "--udp", udp]);
      const players = await Promise.all(["a", "a", "b"].map((room) => play(server, room)));
      await sleep(2000);
      const [figures, isWithin] = await scene(server, players);
      const isGood = isWithin && players.every((it) => it.status === "live");
      console.log(`${name.padEnd(27)}${figures}${isGood ? "" : "  FAILED"}`);
      if (!isGood) status = 1;
      for (const player of players) player.disconnect();
    }
  }
  return status;
});

async function play({ url }: ServerProcess, room: string): Promise<Player> {
  const client = connect(trouble, { server: url, transport: openUdp, room });
  await until("a player to be live", () => client.status === "live");
  return client;
}

/** The longest that any of `players` goes without a confirmed tick, over the next `spanMs`. */
async function longestGapMs(players: Player[], spanMs: number): Promise<number> {
  const startMs = performance.now(), seen = players.map(() => ({ tick: 0, atMs: startMs }));
  let gapMs = 0;
  for (let nowMs = startMs; nowMs < startMs + spanMs; nowMs = performance.now()) {
    players.forEach(({ confirmed }, i) => {
      gapMs = Math.max(gapMs, nowMs - seen[i].atMs);
      if (confirmed!.tick !== seen[i].tick) seen[i] = { tick: confirmed!.tick, atMs: nowMs };
    });
    await sleep(5);
  }
  return gapMs;
}

/** The slowest player's confirmed ticks a second, over the next `spanMs`. */
async function rate(players: Player[], spanMs: number): Promise<number> {
  const startMs = performance.now(), before = players.map((it) => it.confirmed!.tick);
  await sleep(spanMs);
  const ticks = Math.min(...players.map((it, i) => it.confirmed!.tick - before[i]));
  return ticks * 1000 / (performance.now() - startMs);
}

function slowStep(costMs: number): Scene {
  return async (server, players) => {
    const guilty = await play(server, "guilty");
    guilty.sendCommand(`busy ${costMs}`);
    const meanwhile = await rate(players, 2000);
    await sleep(500);
    const after = await rate(players, 1000);
    const isClosed = (await until("the close", () => guilty.closed, 10_000)).reason === "fault";
    const figures = `${meanwhile.toFixed(1)} ticks a second beside it, ${after.toFixed(1)} after`;
    return [figures, after > 57 && isClosed];
  };
}

function rush(rooms: number, settings: Settings): Scene {
  return async ({ url }, players) => {
    const total = (name: "missedInputs" | "confirmedTicks"): number =>
      players.reduce((sum, { totals }) => sum + totals[name], 0);
    const missed = total("missedInputs"), ticks = total("confirmedTicks");
    const game = rulesOf(trouble).identity;
    const bodies = Array.from({ length: rooms }, (_, i) => {
      return encodeJoinRequest({ game, room: `rush${i}`, settings });
    });
    const worker = new Worker(new URL("./isolation/joins.ts", import.meta.url), { type: "module" });
    const answer = new Promise<MessageEvent<number>>((resolve) => worker.onmessage = resolve);
    worker.postMessage({ url, bodies });
    let healthMs = 0, isHealthy = true;
    for (let i = 0; i < 25; i++) {
      const startMs = performance.now();
      isHealthy &&= await (await fetch(`${url}/healthz`)).text() === "ok\n";
      healthMs = Math.max(healthMs, performance.now() - startMs);
      await sleep(200);
    }
    const opened = (await answer).data;
    worker.terminate();
    const share = (total("missedInputs") - missed) / (total("confirmedTicks") - ticks);
    const figures = `${opened} opened, ${(100 * share).toFixed(2)}% of inputs missed, ` +
      `/healthz within ${Math.round(healthMs)} ms`;
    return [figures, share < 0.02 && isHealthy];
  };
}
