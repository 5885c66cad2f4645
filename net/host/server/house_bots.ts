import { checkCommand } from "../../../engine/game/frame.ts";
import type { Simulation } from "../../../engine/game/simulation.ts";
import { Random } from "../../../engine/math/random.ts";
import { HOUSE_BOT_PREFIX } from "../../lobby/admission.ts";
import type { Room } from "../../room/room.ts";
import type { Seat } from "../../room/seat.ts";

/** Commands that one bot may have waiting, as for any client. */
const MAX_WAITING_COMMANDS = 64;

/**
 * Seats `count` of the server's own bots, and gives the function that plays them: call it after
 * each tick. They look at the room's own world and need no datagrams, so they cost only their
 * thinking. What they do goes into frames as any player's input does.
 */
export function seatHouseBots(room: Room, count: number): () => void {
  const bots: (() => void)[] = [];
  for (let i = 1; i <= count; i++) {
    const player = { id: `${HOUSE_BOT_PREFIX}${i}`, name: `Bot ${i}`, data: "" };
    const seat = room.roster.reserve(player, timeOf(room.world));
    if (seat) bots.push(drive(seat, room.world));
  }
  return () => {
    for (const play of bots) play();
  };
}

function drive(seat: Seat, world: Simulation): () => void {
  const { input, bot } = world.match.rules, { index } = seat;
  const words = new Int32Array(input.size), commands: string[] = [];
  let nextCommand = world.players.at(index)?.commandCount ?? 0;
  const think = bot({
    seat: index,
    random: new Random(world.seed + index + 1),
    setInput: (controls) => input.apply(controls, words, 0),
    sendCommand(text) {
      checkCommand(text);
      return commands.length < MAX_WAITING_COMMANDS && commands.push(text) > 0;
    },
  });
  seat.takeOver({ close() {} });

  return () => {
    const player = world.players.at(index), { tick } = world;
    if (seat.leaving) return;
    seat.heardMs = timeOf(world);
    if (!player) return;
    think(world);
    const sent = { seat: index, ready: true, clientAckServerTick: tick, newestTick: tick + 1 };
    seat.receiveInput({ type: "input", ...sent, inputs: [words.slice()] });
    commands.splice(0, player.commandCount - nextCommand);
    nextCommand = player.commandCount;
    commands.forEach((text, i) => {
      seat.receiveCommand({ type: "command", number: nextCommand + i, text }, seat.heardMs);
    });
  };
}

/** The room's time at which the world's tick was due. */
function timeOf(world: Simulation): number {
  return world.tick * world.match.tickMs;
}
