// A simulated server whose game takes virtual time, as much as a test tells it to.
import { setImmediate } from "node:timers/promises";
import { defineGame, field, input } from "../../mod.ts";
import { Recording } from "../../net/record/recording.ts";
import { plainCipher } from "../../net/simulator/plain_cipher.ts";
import { SimulatedPlayer } from "../../net/simulator/player.ts";
import { SimulatedServer } from "../../net/simulator/server.ts";
import { VirtualClock } from "../../net/simulator/virtual_clock.ts";

/** `work(call, setting, tick, thread)` runs in each of the server's calls of the game. */
export async function busyServer(work, { seed = 1, views, ...options } = {}) {
  const clock = new VirtualClock(() => setImmediate()), log = [], results = [];
  const gameThat = (does) =>
    defineGame({
      name: "workload",
      version: 1,
      maxPlayers: 4,
      input: { push: input.integer(0, 9) },
      settings: { role: { default: 0, min: 0, max: 1000 } },
      state: { sum: field.int, heard: field.int },
      level: ({ settings }) => does("level", { settings, tick: 0 }),
      setup: (world) => does("setup", world),
      checkInput: (_input, _player, world) => does("checkInput", world),
      step(world, { commands }) {
        // Half of the step comes before the work, so that a cut leaves something to take back.
        world.state.heard += commands.length;
        world.state.sum += world.tick;
        does("step", world);
        for (const { input } of world.players) world.state.sum += input.push;
        if (commands.some(({ text }) => text === "finish")) world.finish();
      },
      result: (world) => (does("result", world), world.state.heard),
      bot: () => (world) => does("bot", world),
      views: views?.(does),
    });
  const server = new SimulatedServer(
    gameThat((call, { settings, tick }) => void work(call, settings.role, tick, thread)),
    {
      ...{ url: "http://a", seed, clock, threadDelayMs: 0, room: { cipher: plainCipher } },
      log: (entry) => log.push({ ...entry, atMs: clock.now() }),
      hooks: { result: (result) => Promise.resolve(results.push(result) > 0) },
      ...options,
    },
  );
  const [shard] = server.shards, { thread } = shard, game = gameThat(() => {});
  await server.start();
  return {
    ...{ clock, server, shard, thread, log, results, game },
    join: (room, role = 0, more = {}) =>
      new SimulatedPlayer(game, {
        ...{ seed: seed++, clock, cipher: plainCipher, request: { room, settings: { role } } },
        entrance: () => server,
        serverAt: () => server,
        ...more,
      }),
    faults: () => log.filter(({ event }) => event === "fault"),
    /** Lets `seconds` pass, and gives the ticks a second that each player's room confirmed. */
    async rates(players, seconds) {
      const before = players.map(({ client }) => client.confirmed.tick);
      await clock.run(seconds * 1000);
      return players.map(({ client }, i) => (client.confirmed.tick - before[i]) / seconds);
    },
  };
}

/** A store that keeps each match's record in memory. */
export function memoryStore() {
  const chunks = new Map();
  const store = {
    start: (host) => void (store.host = host),
    create: ({ id, room }) => (chunks.set(id, Object.assign([], { room })), 1),
    append: (match, { bytes }) => chunks.get(match).push(...bytes),
    finish: (result) => store.host.report(result),
    close() {},
    stop: () => {},
    bytesOf: (room) => Uint8Array.from([...chunks.values()].find((it) => it.room === room)),
    recordingOf: (room) => new Recording(store.bytesOf(room)),
  };
  return store;
}
