// Fair shots: of those that hit in what a `View` showed the shooter, how many did the server count?
import { rulesOf } from "../../engine/game/rules.ts";
import type { Simulation } from "../../engine/game/simulation.ts";
import { type Entity, predictOnly, type Random, View } from "../../mod.ts";
import type { Peer } from "../../net/simulator/peer.ts";
import { plainCipher } from "../../net/simulator/plain_cipher.ts";
import { type Network, PROFILES } from "../../net/simulator/profiles.ts";
import { Simulator } from "../../net/simulator/simulator.ts";
import { dodger, RADIUS, type Shooter, shooter } from "./shooter.ts";
import { printTable } from "./table.ts";

const WARM_UP_SECONDS = 3;
const PLAYERS = 4;
const LIMIT_MS = 500;
const FRAME_MS = 1000 / 60;
/** The mean time between a player's shots. */
const SHOT_MS = 300;
/** Aim strays evenly up to so many radii from the target's middle, so many hits only graze it. */
const STRAY = 1.5;

const MODES = ["Lockstep", "Own hero predicted", "Full rollback"] as const;

/** One match of the shooter. */
export interface ShotTrial {
  readonly network: Network;
  readonly tickRate: number;
  readonly mode: typeof MODES[number];
  /** Without one, the game has no lag compensation. */
  readonly limitMs: number | undefined;
  readonly seconds: number;
}

/** What became of the shots of some matches. */
export class ShotCount {
  /** Hits on the shooter's screen, and those of them that the server gave to that target. */
  seenHits = 0;
  counted = 0;
  /** Misses on the screen, and those of them that the server took for hits. */
  seenMisses = 0;
  gifts = 0;
  /** Over all of those, for a mean. */
  lagSumMs = 0;
  /** Each match's bytes a second to one client. */
  readonly downBytes: number[] = [];
}

/** Plays four people who draw 60 frames a second, and adds their shots to `count`. */
export function measureShots(trial: ShotTrial, seed: number, count = new ShotCount()): ShotCount {
  const { network, tickRate, mode, limitMs, seconds } = trial;
  const predict = predictOnly<Shooter>((world, seat) => world.state.heroes.at(seat));
  const game = shooter(limitMs, mode === "Own hero predicted" ? { predict } : {});
  const client = { mode: mode === "Lockstep" ? "lockstep" : "rollback" } as const;
  /** By seat, whom each shot in flight hit on the screen, or -1. */
  const claims = Array.from({ length: PLAYERS }, (): number[] => []);
  const judge = (world: Simulation): void => {
    for (let i = 0; i < world.events.count; i++) {
      const shot = world.events.copy(i, world.tick).data as Record<string, number>;
      const claim = claims[shot.seat].shift()!;
      count[claim < 0 ? "seenMisses" : "seenHits"]++;
      if (claim >= 0 && shot.target === claim) count.counted++;
      if (claim < 0 && shot.target >= 0) count.gifts++;
      count.lagSumMs += shot.lagMs;
    }
  };
  const match: Simulator<Shooter> = new Simulator(game, {
    ...{ network, tickRate, client, seed, players: PLAYERS, bots: false, cipher: plainCipher },
    listener: { stepped: () => judge(match.simulation) },
  });
  match.run({ seconds: WARM_UP_SECONDS });
  match.startMeasuring();
  match.peers.forEach((peer, i) => {
    const random = rulesOf(game).createRandom(seed * PLAYERS + i) as unknown as Random<number>;
    play(peer, random, claims[peer.client.seat!]);
  });
  match.run({ seconds });
  count.downBytes.push(match.report().downBytesPerSecond);
  return count;
}

/** On each frame: draws, aims at the next seat as it was drawn, and now and then fires. */
function play(peer: Peer<Shooter>, random: Random<number>, claims: number[]): void {
  const { client } = peer, dodge = dodger(random);
  const view = new View(client, function* ({ state, physics }) {
    for (const { index, body } of state.heroes) {
      yield { key: index, position: physics.bodies.position(body) };
    }
  });
  let fireAtMs = 0;
  // No screen keeps exact time with the room.
  peer.frameMs = FRAME_MS * (0.99 + 0.02 * random.float());
  peer.drive = () => {
    const nowMs = peer.localMs, seat = client.seat!;
    view.update(nowMs);
    const own = view.entities.get(seat), target = view.entities.get((seat + 1) % PLAYERS);
    if (!own || !target) return;
    const dx = target.x - own.x, dy = target.y - own.y, fire = nowMs >= fireAtMs;
    const stray = fire ? STRAY * RADIUS * (2 * random.float() - 1) : 0;
    const aim = Math.atan2(dy, dx) + Math.atan2(stray, Math.hypot(dx, dy));
    client.setInput({ ...dodge(nowMs / 1000), aim, fire });
    if (!fire) return;
    fireAtMs = nowMs + SHOT_MS * (0.5 + random.float());
    claims.push(firstHit(own, aim, view.entities.values()));
  };
}

/** Whom a ray meets first in the picture, or -1. It uses nothing of the physics. */
function firstHit(own: Entity<unknown>, aim: number, all: Iterable<Entity<unknown>>): number {
  let first = -1, nearest = Infinity;
  for (const { key, x, y } of all) {
    const along = (x - own.x) * Math.cos(aim) + (y - own.y) * Math.sin(aim);
    const aside = (y - own.y) * Math.cos(aim) - (x - own.x) * Math.sin(aim);
    const entry = along - Math.sqrt(RADIUS ** 2 - aside ** 2);
    if (key !== own.key && entry >= 0 && entry < nearest) [first, nearest] = [key as number, entry];
  }
  return first;
}

/** Both have a round trip of 150 ms. */
const LINKS: Readonly<Record<string, Network>> = {
  "1% loss": { ...PROFILES.wifi, delayMs: 75 },
  "5% loss": { ...PROFILES.mobile, delayMs: 75 },
};

/** Prints the share of hits that count, with lag compensation and without. */
export function reportShots({ seeds, seconds }: { seeds: number; seconds: number }): void {
  const rows: (string | number)[][] = [];
  for (const mode of MODES) {
    for (const tickRate of [60, 20]) {
      for (const [link, network] of Object.entries(LINKS)) {
        const [without, fair] = [undefined, LIMIT_MS].map((limitMs) => {
          const count = new ShotCount(), trial = { network, tickRate, mode, limitMs, seconds };
          for (let seed = 1; seed <= seeds; seed++) measureShots(trial, seed, count);
          return count;
        });
        const percent = (part: number, whole: number): string => (100 * part / whole).toFixed(1);
        const bytes = ({ downBytes }: ShotCount): number => downBytes.reduce((a, b) => a + b);
        rows.push([
          ...[mode, `${tickRate}`, link],
          percent(without.counted, without.seenHits),
          percent(fair.counted, fair.seenHits),
          percent(fair.gifts, fair.seenMisses),
          Math.round(fair.lagSumMs / (fair.seenHits + fair.seenMisses)),
          percent(bytes(fair) - bytes(without), bytes(without)),
        ]);
      }
    }
  }
  printTable("Shots at a round trip of 150 ms", [
    [
      "Mode",
      "Hz",
      "Link",
      "Count without, %",
      "Count, %",
      "Misses that hit, %",
      "Lag, ms",
      "More bytes down, %",
    ],
    ...rows,
  ]);
}
