import { fidget } from "../../engine/game/fidget.ts";
import { type FrameData, MAX_COMMAND_BYTES } from "../../engine/game/frame.ts";
import type { LocalPlay, LocalPlayer } from "../../engine/game/local_play.ts";

/** How often a player leaves, for another to join. */
const TURNOVER_SECONDS = 7;
/** What a player can send, and a game's author may not have thought of. */
const ODD_COMMANDS = ["", "null", "{", "__proto__", "-1.5", "é".repeat(MAX_COMMAND_BYTES / 2)];

/**
 * Fills `count` seats with the game's bots, but for one who fidgets, to do what no bot would. The
 * result gives each next frame. In turn, each player sends an odd command, is lost, comes back, and
 * leaves for another to join.
 */
export function seatPlayers(play: LocalPlay, count: number): () => FrameData {
  const { world } = play, { bot, input } = world.match.rules, players: LocalPlayer[] = [];

  function join(seat: number): void {
    const fidgets = seat > 0 && seat === count - 1;
    players[seat] = play.addBot({}, fidgets ? (controls) => fidget(input, controls) : bot);
  }

  for (let seat = 0; seat < count; seat++) join(seat);
  return () => {
    const second = Math.floor(world.tick / world.tickRate), part = world.tick % world.tickRate;
    const seat = Math.floor(second / TURNOVER_SECONDS) % count, act = second % TURNOVER_SECONDS;
    if (act === 3 && part < ODD_COMMANDS.length) players[seat].sendCommand(ODD_COMMANDS[part]);
    if (act === 6 && part === 0) players[seat].leave();
    if (act === 6 && part === 1) join(seat);
    play.setConnected(seat, act !== 4);
    return play.prepare();
  };
}
