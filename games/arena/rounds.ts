import { fixed, fx } from "../../mod.ts";
import { type ArenaWorld, TUNING } from "./schema.ts";
import { spawnTank } from "./tanks.ts";

/** How a match ended: its players, the best first. */
export interface ArenaResult {
  readonly standings: { id: string; name: string; seat: number; wins: number; score: number }[];
}

/** Clears the field and starts the next round. */
export function startRound(world: ArenaWorld): void {
  const { state } = world;
  state.round++;
  state.stage = "fight";
  state.clock = fx.add(state.clock, fixed(world.settings.roundSeconds));
  for (const bullet of state.bullets) state.bullets.remove(bullet);
  for (const tank of state.tanks) {
    tank.kills = 0;
    spawnTank(world, tank);
  }
}

/** Runs the clock, and ends a round, a break or the match when it is due. */
export function referee(world: ArenaWorld): void {
  const { state, settings } = world;
  state.clock = fx.sub(state.clock, world.dt);
  if (state.stage === "break") {
    if (state.clock <= 0) startRound(world);
    return;
  }
  let leader = -1, most = 0;
  for (const tank of state.tanks) {
    if (tank.kills === most) leader = -1;
    if (tank.kills <= most) continue;
    leader = tank.index;
    most = tank.kills;
  }
  if (most < settings.killsToWin && state.clock > 0) return;

  state.stage = "break";
  state.clock = fx.add(fx.min(state.clock, fx.ZERO), TUNING.breakSeconds);
  state.winner = leader;
  if (leader >= 0) state.tanks.at(leader)!.wins++;
  const event = world.emit("roundOver", state.round);
  event.round = state.round;
  event.winner = leader;
  if (state.round === settings.rounds) world.finish();
}

/** The standings, by rounds won and then by kills. */
export function result(world: ArenaWorld): ArenaResult {
  const standings = [...world.players].map(({ id, name, seat }) => {
    const { wins, score } = world.state.tanks.at(seat)!;
    return { id, name, seat, wins, score };
  });
  return { standings: standings.sort(byMerit) };
}

type Merit = Pick<ArenaResult["standings"][number], "seat" | "wins" | "score">;

/** Orders standings. */
export function byMerit(a: Merit, b: Merit): number {
  return b.wins - a.wins || b.score - a.score;
}

/** The seat that heads the standings, or `null` for a draw. */
export function matchWinner({ standings: [first, second] }: { standings: Merit[] }): number | null {
  const isLevel = first?.wins === second?.wins && first?.score === second?.score;
  return isLevel ? null : first.seat;
}
