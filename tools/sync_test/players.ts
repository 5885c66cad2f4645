import { fidget } from "../../engine/game/fidget.ts";
import type { LocalPlay, LocalPlayer } from "../../engine/game/local_play.ts";

/** How often a player leaves, for another to join. */
const TURNOVER_SECONDS = 7;

/**
 * Fills `count` seats with the game's bots, but for one who fidgets, to do what no bot would. Call
 * the result before each tick: now and then it has one leave, and another join.
 */
export function seatPlayers(play: LocalPlay, count: number): () => void {
  const { world } = play, { bot, input } = world.match.rules, players: LocalPlayer[] = [];
  let leaver: number | undefined;

  function join(seat: number): void {
    const fidgets = seat > 0 && seat === count - 1;
    players[seat] = play.addBot({}, fidgets ? (controls) => fidget(input, controls) : bot);
  }

  for (let seat = 0; seat < count; seat++) join(seat);
  return () => {
    if (leaver !== undefined) join(leaver);
    const turns = world.tick / (TURNOVER_SECONDS * world.tickRate);
    leaver = turns > 0 && Number.isInteger(turns) ? turns % count : undefined;
    if (leaver !== undefined) players[leaver].leave();
  };
}
