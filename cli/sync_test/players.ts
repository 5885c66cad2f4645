import { driveBot } from "../../engine/game/bot_driver.ts";
import type { Bot } from "../../engine/game/contract.ts";
import { fidget } from "../../engine/game/fidget.ts";
import { MAX_COMMAND_BYTES } from "../../engine/game/command_format.ts";
import type { FrameData } from "../../engine/game/frame.ts";
import type { LocalPlay, LocalPlayer } from "../../engine/game/local_play.ts";
import type { Rules } from "../../engine/game/rules.ts";
import { worldSeenBy } from "../../engine/views/sights.ts";
import { RandomCommands } from "./random_commands.ts";

/** What happens to a seat on each beat of its turn. The next seat's turn follows the last. */
const BEATS = ["rest", "rest", "rest", "commands", "lost", "back", "leave"] as const;
/** The beats that pass before anything happens. */
export const RESTS: number = BEATS.indexOf("commands");
/** What a player can send, and a game's author may not have thought of. */
const ODD_COMMANDS = ["", "null", "{", "__proto__", "-1.5", "é".repeat(MAX_COMMAND_BYTES / 2)];

/**
 * All that no bot would do. The last seat plays at random, and in turn each player
 * sends odd commands, is lost, comes back, and leaves for another to join.
 */
export interface Disruption {
  /** The tick on which it begins. */
  readonly from: number;
  /** The tick on which the first turn began, which may be earlier. */
  readonly origin: number;
  /** At least 2, since a seat is left on one tick and taken on the next. */
  readonly beatTicks: number;
  readonly firstSeat: number;
}

/** Players who move their controls and send typed commands, both at random. */
export function randomPlayer(rules: Rules, isUnruly = false): Bot {
  return (controls) => {
    const move = fidget(rules.input, controls);
    const commands = new RandomCommands(rules, controls, controls.random, isUnruly);
    return (world) => {
      move(world);
      commands.sendNowAndThen(world);
    };
  };
}

/** Fills `count` seats with `bot`. The result gives each next frame. */
export function seatPlayers(
  play: LocalPlay,
  count: number,
  bot: Bot,
  disruption?: Disruption,
): () => FrameData {
  const { world } = play, { rules } = world.match, players: LocalPlayer[] = [];
  const from = disruption?.from ?? Infinity;

  const unruly: Bot = (controls) => {
    const atRandom = randomPlayer(rules, true)(controls),
      before = from > 0 ? bot(controls) : atRandom;
    return (world) => world.tick < from ? before(world) : atRandom(world);
  };

  const vacant = Array.from({ length: count }, () => true), people: (() => void)[] = [];

  function join(seat: number): void {
    // One who plays alone is left to get somewhere first.
    const mind = seat === count - 1 && (seat > 0 || from > 0) ? unruly : bot;
    // A game with a room can tell people from bots, and may not start without them.
    if (world.seating.door && !players[seat]) [players[seat], people[seat]] = addPerson(play, mind);
    else players[seat] = play.addBot({}, mind);
    vacant[seat] = false;
  }

  return () => {
    for (let seat = 0; seat < count; seat++) {
      if (vacant[seat] && !world.seating.door?.isLocked) join(seat);
      people[seat]?.();
    }
    if (!disruption || world.tick < from) return play.prepare();
    const { origin, beatTicks, firstSeat } = disruption;
    const beats = Math.floor((world.tick - origin) / beatTicks);
    const seat = (firstSeat + Math.floor(beats / BEATS.length)) % count;
    const beat = BEATS[beats % BEATS.length], part = (world.tick - origin) % beatTicks;
    if (beat === "commands") {
      for (let i = part; i < ODD_COMMANDS.length; i += beatTicks) {
        players[seat]?.sendCommand(ODD_COMMANDS[i]);
      }
    }
    if (beat === "leave" && part === 0) {
      players[seat]?.leave();
      vacant[seat] = true;
      delete people[seat];
    }
    play.setConnected(seat, beat !== "lost");
    return play.prepare();
  };
}

/** Seats a person who plays as `bot` would, and is always ready. Call the function on each tick. */
function addPerson(play: LocalPlay, bot: Bot): [LocalPlayer, () => void] {
  const { world } = play, hands = play.addPlayer({ ready: false }), { seat } = hands;
  const random = world.match.rules.createRandom(world.seed + seat + 1);
  const show = driveBot(bot, { seat, hands, random });
  return [hands, () => {
    const player = world.players.at(seat);
    if (!player?.connected) return;
    if (!player.ready) hands.setReady();
    show(worldSeenBy(world, seat));
  }];
}
