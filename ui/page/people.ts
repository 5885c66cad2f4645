// Who is in a room, from its world and its presence together. It has no DOM.
import type { RoomSpec } from "../../engine/game/schema.ts";
import type { Player, World } from "../../engine/game/contract.ts";
import type { Seated } from "../../net/client/seated.ts";
import type { Hud, Scene, Score } from "./page.ts";

export type Presence = Seated["presence"];

/** One line of a list of players. */
export interface Row {
  readonly seat: number;
  readonly name: string;
  readonly team?: string;
  readonly color?: string;
  /** Words such as `you`, `bot` and `away`. */
  readonly tags: readonly string[];
  readonly note?: string;
  readonly score?: number | string;
  /** Whether the player is ready, or has agreed; `undefined` where nobody is asked. */
  readonly isSet?: boolean;
}

/** The name that presence has for a seat, or else the world's. */
export function shownName(seat: number, presence: Presence, world: World | undefined): string {
  const player = world?.players.at(seat);
  // Whoever has taken the seat since the end has no part in that world.
  if (!player && world?.phase === "finished") return "";
  return (presence?.people.find((it) => it.seat === seat) ?? player)?.name ?? "";
}

/** A name for use in a sentence, which one that is written from the right would turn round. */
export function isolated(name: string): string {
  return /^[ -\u058f]*$/.test(name) ? name : `\u2068${name}\u2069`;
}

/** What to say beside a seat's name. */
function tagsOf(seat: number, presence: Presence, player: Player | undefined): string[] {
  const { isYou, isBot = player?.bot } = presence?.people.find((it) => it.seat === seat) ?? {};
  return isYou ? ["you"] : isBot ? ["bot"] : player?.connected === false ? ["away"] : [];
}

/** The scoreboard's rows. In the lobby they include whoever the game leaves out. */
export function rowsOf(
  { world, nameOf }: Pick<Scene, "world" | "nameOf">,
  { scores }: Hud,
  presence: Presence,
): Row[] {
  const isListed = (seat: number) => scores?.some((it) => it.seat === seat);
  const others: Score[] = [...scores && world.phase !== "lobby" ? [] : world.players]
    .filter(({ seat }) => !isListed(seat)).map(({ seat }) => ({ seat, score: "" }));
  return [...scores ?? [], ...others].map(({ seat, score, note, color }) => {
    const player = world.players.at(seat), tags = tagsOf(seat, presence, player);
    return { seat, name: nameOf(seat), team: player?.team, color, tags, note, score };
  });
}

/** The line that names the spectators, if there are any. */
export function spectatorsOf(presence: Presence): string {
  const watching = presence?.people.filter((it) => it.seat === undefined) ?? [];
  const names = watching.map(({ name, isYou }) => isYou ? "you" : isolated(name));
  return names.length === 0 ? "" : `Spectators: ${names.join(", ")}`;
}

/** Whether the door would put this seat's player in `team`, if asked. */
export function canJoin(world: World, { teamSize }: RoomSpec, seat: number, team: string): boolean {
  const players: (Omit<Player, "team"> & { team?: string; teamFixed?: boolean })[] = [
    ...world.players,
  ];
  const player = players.find((it) => it.seat === seat);
  const members = players.filter((it) => it.team === team);
  if (!player || player.teamFixed || player.team === team) return false;
  return members.length < (teamSize ?? Infinity) || members.some((it) => it.bot && !it.teamFixed);
}

/** What the lobby is waiting for. Bots are not counted, since they wait for the people. */
export function waitOf(world: World, minPlayers: number, rows: readonly Row[]): string {
  const here = [...world.players].filter((it) => it.connected), missing = minPlayers - here.length;
  if (missing > 0) return `Waiting for ${missing} more. Invite a friend.`;
  if (world.waitingFor) return world.waitingFor;
  const isTagged = (seat: number, tag: string) =>
    rows.some((it) => it.seat === seat && it.tags.includes(tag));
  const people = here.filter(({ seat }) => !isTagged(seat, "bot"));
  const unready = people.filter((it) => !it.ready);
  if (people.length === 0) return "Waiting for a player.";
  if (unready.length === 0) return "Starting soon.";
  if (unready.every(({ seat }) => isTagged(seat, "you"))) return "It starts when you are ready.";
  return `${people.length - unready.length} of ${people.length} ready.`;
}
