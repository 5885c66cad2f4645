// How long it takes to show a crowd that comes into sight on one tick.
import { type ClientOptions, defineGame, field, input, table } from "../../mod.ts";
import { plainCipher } from "../../net/simulator/plain_cipher.ts";
import { Simulator } from "../../net/simulator/simulator.ts";

export const CROWD = 200;

/** Its units are the skirmish's. It shows the first few, whose number the benchmark sets. */
const ambush = defineGame({
  name: "ambush",
  version: 1,
  numbers: "plain",
  maxPlayers: 1,
  input: { wave: input.button() },
  state: {
    units: table(CROWD, {
      owner: field.int,
      at: field.vector,
      goal: field.vector,
      hp: field.int,
      readyTick: field.int,
    }),
    shown: field.int,
  },
  step({ state: { units, shown }, secret, tick, isPartial }) {
    // Each time it is another crowd, of which a client can have kept nothing.
    if (isPartial || shown > 0 || tick % 2 > 0) return;
    const somewhere = () => ({ x: secret.between(0, 128), y: secret.between(0, 128) });
    for (let i = 0; i < CROWD; i++) {
      const [owner, hp, readyTick] = [secret.int(0, 9), secret.int(1, 100), secret.int(0, tick)];
      const unit = units.at(i) ?? units.spawn(i)!;
      Object.assign(unit, { owner, at: somewhere(), goal: somewhere(), hp, readyTick });
    }
  },
  views: {
    audience: () => 0,
    hide({ state: { units, shown } }, _, hide) {
      for (const unit of units) if (unit.index >= shown) hide(unit);
    },
  },
});

interface Trial extends Pick<ClientOptions, "mode"> {
  readonly tickRate: number;
  readonly seed: number;
  readonly count: number;
}

/** From the room's tick to the client's picture, less the median of the same for a single unit. */
export function timeReveals({ tickRate, mode, seed, count }: Trial) {
  const match = new Simulator(ambush, {
    ...{ tickRate, seed, players: 1, bots: false },
    ...{ network: "mobile", client: { mode }, cipher: plainCipher },
  });
  const { world, clients: [client] } = match;
  let bytes = 0;

  function reveal(units: number): number {
    const { tick } = world;
    world.state.shown = units;
    match.run({ seconds: 1, until: () => world.tick > tick });
    const startMs = match.nowMs, [{ current }] = match.room.roster.vantages;
    bytes = current!.frame.length;
    match.run({ seconds: 10, until: () => client.world!.state.units.size === units });
    const tookMs = match.nowMs - startMs;
    world.state.shown = 0;
    match.run({ seconds: 10, until: () => client.world!.state.units.size === 0 });
    match.run({ seconds: 0.2 });
    return tookMs;
  }

  match.run({ seconds: 5 });
  const pairs = Array.from({ length: count }, () => [reveal(1), reveal(CROWD)]);
  const [one, all] = [0, 1].map((i) => pairs.map((it) => it[i]).sort((a, b) => a - b));
  const moreMs = (share: number) => all[Math.ceil(share * count) - 1] - one[count >> 1];
  return {
    tickRate,
    mode,
    bytes,
    medianMs: moreMs(0.5),
    tailMs: moreMs(0.99),
    longestMs: moreMs(1),
  };
}
