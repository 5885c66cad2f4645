// Who played a finished match, how it went for them, and who is still here. It has no DOM.
import type { World } from "../../engine/game/contract.ts";
import type { MatchOutcome } from "../../net/protocol/join.ts";
import type { Hud } from "./page.ts";
import type { Presence, Row } from "./people.ts";
import { guessWinner, headlineOf, winningSeats } from "./winner.ts";

/** What the game's page makes of a world. */
export interface Verdict {
  readonly hud: Hud;
  readonly rows: readonly Row[];
}

/** What a visitor has of the room, some time after the end. */
export interface Aftermath {
  /** For one who was away at the end, none, or the one in which the link broke. */
  readonly world: Pick<World, "phase" | "players"> | undefined;
  readonly presence: Presence;
  /** The seats that are held at this screen now. */
  readonly seats: readonly number[];
  readonly isClosed: boolean;
  judge(): Verdict;
}

/**
 * A match's result stays what it was, though people go on coming and going. A finished world drops
 * those who leave and takes nobody in, so a seat that it lacks is empty, or a newcomer's.
 */
export class Standings {
  readonly outcome: MatchOutcome;
  headline = "";
  caption = "";
  /** The match's players, and then those who have come since. */
  rows: readonly Row[] = [];
  #verdict: Verdict | undefined;
  /** Presence forgets those who leave, and the outcome has the names that they joined with. */
  readonly #known = new Map<number, { key: number; name: string; isBot: boolean }>();

  constructor(outcome: MatchOutcome) {
    this.outcome = outcome;
  }

  update({ world, presence, seats, isClosed, judge }: Aftermath): void {
    const { outcome } = this, { players } = outcome;
    const stays = (seat: number): boolean => {
      const player = players.find((it) => it.seat === seat);
      return !!player && (world ? world.players.at(seat)?.id === player.id : isClosed);
    };
    const hasSeenEnd = world?.phase === "finished";
    // With a player missing, the game would rank those who are left.
    if (hasSeenEnd && players.every(({ seat }) => stays(seat))) this.#verdict = judge();
    const seated = presence?.people.filter((it) => it.seat !== undefined) ?? [];
    const stayers = seated.filter(({ seat }) => stays(seat!));
    for (const person of stayers) {
      const { key } = this.#known.get(person.seat!) ?? person;
      if (key === person.key) this.#known.set(person.seat!, person);
    }

    const { hud = {}, rows } = this.#verdict ?? {}, own = seats.filter(stays);
    const winner = hud.winner === undefined ? guessWinner(outcome) : hud.winner;
    const headline = headlineOf(winner, players, { seats: own, nameOf: this.#nameOf });
    // A page from before `winner` says who won in its banner, but that may be of the last round.
    this.headline = headline ?? hud.banner ?? "The match is over";
    const wasAway = !hasSeenEnd && !rows && own.length > 0;
    this.caption = hud.heading ?? (wasAway ? "The match ended while you were away." : "");

    const rematch = isClosed ? undefined : presence?.rematch;
    const winners = winningSeats(winner, players), hasHost = !!rematch?.hostMaySet.length;
    const voteOf = (person: typeof seated[number] | undefined) =>
      rematch && person && (person.wantsRematch || person.isBot);
    const winnersFirst = [...players]
      .sort((a, b) => +winners.includes(b.seat) - +winners.includes(a.seat));
    const played = (rows ?? winnersFirst).map((row): Row => {
      const { seat } = row, person = stayers.find((it) => it.seat === seat);
      const tags = tagsFrom({
        won: winners.includes(seat),
        host: hasHost && person?.isHost,
        bot: this.#known.get(seat)?.isBot,
        left: !!rematch && hasSeenEnd && !person,
        you: own.includes(seat),
      });
      return { ...row, name: this.#nameOf(seat), tags, isSet: voteOf(person) };
    });
    const newcomers = seated.filter((it) => rematch && hasSeenEnd && !stayers.includes(it));
    this.rows = played.concat(newcomers.map((person) => {
      const { seat, name, isHost, isBot, isYou } = person;
      const tags = tagsFrom({ new: true, host: hasHost && isHost, bot: isBot, you: isYou });
      return { seat: seat!, name, tags, isSet: voteOf(person) };
    }));
  }

  readonly #nameOf = (seat: number): string => {
    const named = this.#known.get(seat) ?? this.outcome.players.find((it) => it.seat === seat);
    return named?.name ?? "Someone";
  };
}

function tagsFrom(facts: Record<string, boolean | undefined>): string[] {
  return Object.keys(facts).filter((tag) => facts[tag]);
}
