import type { Rules } from "../../engine/game/rules.ts";
import { checkMembers } from "../../engine/members.ts";
import { CLIENT_OPTIONS, type ClientOptions } from "../client/options.ts";
import { PLAYER_OPTIONS } from "../client/party.ts";
import type { PlayerOptions } from "../client/seated_player.ts";
import type { ConnectOptions } from "./connection.ts";

// deno-fmt-ignore
const OPTIONS = [
  "server", "room", "create", "name", "team", "locals", "reserve", "spectate", "settings",
  "admission", "presence", "transport", "resume", "retryForMs", "network", "manual",
  ...CLIENT_OPTIONS,
];

/** Throws on an option that is unknown or wrong, and gives those that are the client's to check. */
export function checkOptions(
  { maxPlayers }: Rules,
  options: ConnectOptions,
): { client: Partial<ClientOptions>; players: PlayerOptions[] } {
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  checkMembers(Object.fromEntries(given), { of: "the options of connect", names: OPTIONS }, true);
  const { name, team, admission, locals = [], reserve = 0, spectate, retryForMs } = options;
  if (retryForMs !== undefined && !(typeof retryForMs === "number" && retryForMs >= 0)) {
    throw new RangeError(`The option retryForMs is 0 to Infinity, not ${retryForMs}.`);
  }
  if (!Array.isArray(locals)) {
    throw new TypeError(`The option locals is a list, such as [{ name: "Right" }], not ${locals}.`);
  }
  for (const local of locals) checkMembers(local, { of: "locals", names: PLAYER_OPTIONS }, true);
  const spare = Math.max(maxPlayers - 1 - locals.length, 0);
  if (!Number.isInteger(reserve) || reserve < 0 || reserve > spare) {
    throw new RangeError(`The option reserve is 0 to ${spare} seats here, not ${reserve}.`);
  }
  if (spectate && locals.length + reserve > 0) {
    throw new RangeError("A spectator takes no seats, so it has no locals and no reserve.");
  }
  const client = Object.fromEntries(given.filter(([name]) => CLIENT_OPTIONS.includes(name)));
  return { client, players: [{ name, team, admission }, ...locals] };
}
