import type { Bot, Schema } from "./contract.ts";
import { TEAM } from "./door.ts";
import { type FrameData, storedIdentity } from "./frame.ts";
import { FrameMaker } from "./frame_maker.ts";
import type { Controls } from "./input_schema.ts";
import { LocalSeat } from "./local_seat.ts";
import type { Match } from "./match.ts";
import type { CommandData, CommandType, Team } from "./schema.ts";
import type { Simulation } from "./simulation.ts";

/** Who takes a seat in a match that has no server. */
export interface LocalPlayerOptions {
  /** "Player 1" and so on by default. */
  readonly name?: string;
  /** What a backend would put in the player's admission. */
  readonly data?: string;
  /** The team to be in, as if an admission had named it. By default the smallest. */
  readonly team?: string;
  /** Whether the player is ready from the start. True by default. */
  readonly ready?: boolean;
}

/** The hands of one player at this machine. What they do goes into the next tick. */
export interface LocalPlayer<T extends Schema = Schema> {
  /** The player's seat. */
  readonly seat: number;
  /** Sets input fields, which stay as they are until they are set again. */
  setInput(controls: Controls<T["input"]>): void;
  /** Sends a command. False if too many are waiting. */
  sendCommand(text: string): boolean;
  /** Sends a typed command. Throws on a field that is out of its range. */
  sendCommand<K extends CommandType<T>>(type: K, data: CommandData<T, K>): boolean;
  /** Says that the player is ready for the match to start, or in a game with `room`, is not. */
  setReady(ready?: boolean): void;
  /** Asks for a place in a team. It is granted in the lobby, if there is one or a bot has one. */
  chooseTeam(team: Team<T>): void;
  /** Gives up the seat. */
  leave(): void;
}

/**
 * A match whose players and bots are all in this process: it makes the frames that a server would,
 * one for each call. It has no clock, and the same calls give the same match.
 */
export class LocalPlay {
  readonly world: Simulation;
  /** The frame that was made last. */
  readonly frame: FrameData;
  readonly #maker: FrameMaker;
  readonly #seats: (LocalSeat | undefined)[];
  /** Seats that were left since the last frame. They are free once the next has said so. */
  readonly #vacated: number[] = [];
  #joinCount = 0;

  constructor(match: Match) {
    this.world = match.createWorld();
    this.#maker = new FrameMaker(this.world);
    this.frame = this.#maker.frame;
    this.#seats = Array.from({ length: match.rules.maxPlayers }, () => undefined);
  }

  /** Takes the lowest free seat. Throws if there is none. */
  addPlayer(options: LocalPlayerOptions = {}): LocalPlayer {
    return this.#handsOf(this.#take("Player", options));
  }

  /** Seats a bot: the game's own, unless another is given. */
  addBot(options: LocalPlayerOptions = {}, bot: Bot = this.world.match.rules.bot): LocalPlayer {
    const occupant = this.#take("Bot", options);
    occupant.attach(bot, this.world.seed + this.#joinCount);
    return this.#handsOf(occupant);
  }

  /** The seats that people hold, and not bots. */
  get people(): number[] {
    return this.#seats.flatMap((it, seat) => it && !it.player.isBot ? seat : []);
  }

  /** Makes the player in `seat` lost, or back, as silence on a network would. */
  setConnected(seat: number, connected: boolean): void {
    const occupant = this.#seats[seat];
    if (!occupant || occupant.connected === connected) return;
    occupant.connected = connected;
    const isStoodInFor = !connected && this.world.seating.door?.hasStandIns;
    occupant.standIn = isStoodInFor ? LocalSeat.standIn(this.world, seat) : undefined;
  }

  /** Notes the time of the picture that the players' controls answer, or that they answer none. */
  watch(seenTick: number | undefined): void {
    for (const seat of this.#seats) seat?.watch({ seenTick, predictedTick: undefined });
  }

  /** Lets the bots look at the world, and fills {@linkcode frame} for its next tick. */
  prepare(): FrameData {
    const seats = this.#seats;
    if (this.#vacated.length > 0) this.#vacated.length = 0;
    for (let i = 0; i < seats.length; i++) (seats[i]?.standIn ?? seats[i])?.think();
    return this.#maker.make(seats);
  }

  /** Makes one tick. */
  step(): void {
    this.world.advance(this.prepare());
  }

  #take(title: "Player" | "Bot", options: LocalPlayerOptions): LocalSeat {
    const { world } = this, { name: game, maxPlayers } = world.match.rules;
    world.match.rules.checkOptions(options, `add${title}`, ["name", "data", "team", "ready"]);
    const seat = this.#seats.findIndex((occupant, i) => !occupant && !this.#vacated.includes(i));
    if (seat < 0) throw new RangeError(`All ${maxPlayers} seats of ${game} are taken.`);
    if (world.seating.door?.isLocked) throw new RangeError(`${game} has locked its room.`);
    const { team, name = `${title} ${seat + 1}`, data = "", ready = true } = options;
    if (team !== undefined) world.inputFormat.commands.checkTyped(TEAM, { team });
    const isBot = title === "Bot", standing = { team, isTeamFixed: team !== undefined, isBot };
    const player = storedIdentity({ id: `local-${++this.#joinCount}`, name, data, ...standing });
    const occupant = this.#seats[seat] = new LocalSeat(world, seat, player);
    if (isBot) occupant.ready = ready;
    else if (ready) occupant.setReady(true);
    return occupant;
  }

  #handsOf(occupant: LocalSeat): LocalPlayer {
    const { seat } = occupant, isSeated = (): boolean => this.#seats[seat] === occupant;
    return {
      seat,
      setInput: (controls) => occupant.setInput(controls),
      sendCommand: (text: string, data?: unknown) => occupant.sendCommand(text, data) && isSeated(),
      setReady: (ready) => occupant.setReady(ready !== false),
      chooseTeam: (team) => void occupant.sendCommand(TEAM, { team }),
      leave: () => {
        if (!isSeated()) return;
        this.#seats[seat] = undefined;
        this.#vacated.push(seat);
      },
    };
  }
}
