import type { Random } from "../math/random.ts";
import type { Bot, BotControls, World } from "./contract.ts";

/** What a bot plays through: a client, or a seat in this process. */
export interface BotHands extends Pick<BotControls, "setInput"> {
  sendCommand(textOrType: string, data?: unknown): boolean;
}

/**
 * Puts a bot in a seat. Show the world to the function that this gives, as often as you like: the
 * bot looks once at each tick on which its player is there.
 */
export function driveBot(
  bot: Bot,
  { seat, hands, random }: { seat: number; hands: BotHands; random: Random },
): (world: World) => void {
  const think = bot({
    seat,
    random,
    setInput: (controls) => hands.setInput(controls),
    sendCommand: (text: string, data?: unknown) => hands.sendCommand(text, data),
  });
  let seenTick = -1;
  return (world) => {
    if (world.tick === seenTick || !world.players.at(seat)) return;
    think(world);
    // Afterwards, so that a look which was cut off is taken again.
    seenTick = world.tick;
  };
}
