import type { Bot } from "../../engine/game/contract.ts";
import { fidget } from "../../engine/game/fidget.ts";
import type { Rules } from "../../engine/game/rules.ts";
import { Random } from "../../engine/math/random.ts";
import { RandomCommands } from "./random_commands.ts";

/** As many as a server lets through by default. */
const COMMANDS_PER_SECOND = 10;
/** How many times as long as a fidgeting player they hold each input. */
const PATIENCE = 6;

/**
 * Players for a game that waits for something from everyone, and has no bot that does it. For the
 * first third of `ticks` they stand still, guess commands from `phrases` and send typed ones. For
 * the second they also move, all alike. Then they play as `bot`, in whatever they have started.
 */
export function unison(
  rules: Rules,
  bot: Bot,
  { phrases, ticks }: { phrases: readonly string[]; ticks: number },
): Bot {
  // As text, the name of a typed command draws a warning that is meant for an author's own slip.
  const isTyped = (text: string): boolean => rules.input.commands.names.includes(text);
  return (controls) => {
    const alike = fidget(rules.input, { ...controls, random: new Random(0) });
    const guess = guesser(phrases, controls.seat), own = bot(controls);
    const typed = new RandomCommands(rules, controls, new Random(0));
    return (world) => {
      const { tick, tickRate } = world, third = Math.floor(3 * tick / ticks);
      if (third >= 2) return own(world);
      if (third === 1 && tick % PATIENCE === 0) alike(world);
      typed.sendNowAndThen(world);
      if (phrases.length > 0 && tick % Math.ceil(tickRate / COMMANDS_PER_SECOND) === 0) {
        const text = guess();
        if (!isTyped(text)) controls.sendCommand(text);
      }
    };
  };
}

/**
 * Gives each phrase in turn, and then pairs such as `team red` and `pick 2`. Every seat has the same
 * first word. The second is the same too, or parts the seats into two sides, or differs for each.
 */
function guesser(phrases: readonly string[], seat: number): () => string {
  const random = new Random(0);
  let count = 0;
  return () => {
    if (count < phrases.length) return phrases[count++];
    const offset = [0, seat % 2, seat][random.int(0, 2)];
    // Words that are written close together tend to belong together.
    const index = random.int(0, phrases.length - 1), near = index + random.int(1, 3);
    const phrase = (i: number): string => phrases[i % phrases.length];
    const verb = phrase(index).replace(/[\p{L}\p{N}]$/u, "$& ");
    return [
      phrase(index + offset),
      verb + (offset + random.int(0, 1)),
      verb + phrase(near + offset),
      verb + phrase(random.int(0, phrases.length - 1) + offset),
    ][random.int(0, 3)];
  };
}
