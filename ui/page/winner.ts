// Who won a match, in words. It has no DOM.
import type { MatchOutcome } from "../../net/protocol/join.ts";
import type { Hud } from "./page.ts";
import { isolated } from "./people.ts";

type Players = MatchOutcome["players"];
type Winner = Hud["winner"];

/** Of more winners than this, the headline names none. */
const MAX_NAMED = 3;

/** Who is looking. */
export interface Reader {
  readonly seats: readonly number[];
  nameOf(seat: number): string;
}

/** The winner that a result names as `winner` or `winners`, or else the first of its `standings`. */
export function guessWinner({ result, players }: MatchOutcome): Winner {
  const members: Record<string, unknown> = Object(result), { standings, ranking } = members;
  const order = standings ?? ranking;
  const named = "winner" in members ? members.winner : members.winners;
  if (named === null) return null;
  const [first, second] = Array.isArray(order) ? order : [];
  if (named === undefined && isLevel(first, second)) return null;
  const winner = named ?? first;
  if (players.some(({ team }) => team !== undefined && team === winner)) return winner;
  if (!Array.isArray(winner)) {
    return seatOf(winner, players) ?? (typeof winner === "string" ? winner : undefined);
  }
  const seats = winner.map((it) => seatOf(it, players));
  return seats.every((seat) => seat !== undefined) ? seats : undefined;
}

/** The seats that a winner stands for. */
export function winningSeats(winner: Winner, players: Players): number[] {
  const seats = typeof winner === "string"
    ? players.filter(({ team }) => team === winner).map(({ seat }) => seat)
    : [winner ?? []].flat();
  return seats.filter((seat) => seat >= 0);
}

/** The final screen's first line; `undefined` if nothing says who won. */
export function headlineOf(winner: Winner, players: Players, reader: Reader): string | undefined {
  if (winner === undefined) return undefined;
  const seats = winningSeats(winner, players);
  // Where several share the screen and only some have won, "you" would not say who.
  const isOwn = reader.seats.length > 0 && reader.seats.every((seat) => seats.includes(seat));
  if (typeof winner === "string" && winner !== "") {
    if (/^(draw|tie|none|nobody)$/i.test(winner)) return "A draw";
    return isOwn ? `You win the match with ${inWords(winner)}` : `${inWords(winner)} wins`;
  }
  if (seats.length === 0) return "A draw";
  if (isOwn) return "You win the match";
  if (seats.length > MAX_NAMED) return `${seats.length} players win the match`;
  const names = seats.map((seat) => isolated(reader.nameOf(seat)));
  return `${names.join(" and ")} ${seats.length > 1 ? "win" : "wins"} the match`;
}

/** How a match ended, for one who has nothing left of it but its outcome. */
export function reportOf(outcome: MatchOutcome): string {
  const { players } = outcome;
  const nameOf = (seat: number) => players.find((it) => it.seat === seat)?.name ?? "Someone";
  const headline = headlineOf(guessWinner(outcome), players, { seats: [], nameOf });
  return headline === undefined ? "" : `${headline}.`;
}

/** A name from a game's code, for a player: `goalsToWin` is "Goals to win". */
export function inWords(name: string): string {
  const words = name.replace(/([a-z])([A-Z])/g, (_, a, b) => `${a} ${b.toLowerCase()}`);
  return words.replaceAll("_", " ").replace(/^./u, (first) => first.toUpperCase());
}

/** The seat that a result means by a number, an id, a name, or a record with one of those. */
function seatOf(who: unknown, players: Players): number | undefined {
  const { seat, id, name } = Object(who), key = seat ?? id ?? name ?? who;
  if (Number.isInteger(key)) return key;
  return (players.find((it) => it.id === key) ?? players.find((it) => it.name === key))?.seat;
}

/** Whether two lines of a ranking have figures, and the same ones. */
function isLevel(first: unknown, second: unknown): boolean {
  const figures = Object.entries(Object(first))
    .filter(([key, value]) => typeof value === "number" && key !== "seat");
  return figures.length > 0 && figures.every(([key, value]) => Object(second)[key] === value);
}
