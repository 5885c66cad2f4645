import { MAX_TICK_RATE, MIN_TICK_RATE } from "../../../engine/game/match_config.ts";
import { MAX_PLAYERS } from "../../../engine/game/definition.ts";
import { DEFAULT_MAX_STEP_MS } from "../../lobby/shard/time_limit.ts";
import { DEFAULT_ROOM_OPTIONS as ROOM } from "../../room/room_options.ts";

/** The range and default of each whole-number option, for the flags and `startServer` alike. */
export const NUMBERS = {
  port: { min: 0, max: 65535, default: 7777 },
  players: { min: 1, max: MAX_PLAYERS },
  tickRate: { min: MIN_TICK_RATE, max: MAX_TICK_RATE },
  bots: { min: 0, max: MAX_PLAYERS, default: 0 },
  holdTicks: { min: 0, max: 600, default: ROOM.holdTicks },
  stateEvery: { min: 0, max: 1_000_000, default: ROOM.stateEvery },
  workers: { min: 1, max: 256, default: 1 },
  sockets: { min: 1, max: 64, default: 8 },
  leaseSeconds: { min: 1, max: 600, default: 4 },
  drainSeconds: { min: 0, max: 86_400, default: 600 },
  proxyHops: { min: 0, max: 16 },
  maxRooms: { min: 1, max: 1_000_000, default: 1000 },
  maxSessions: { min: 1, max: 1_000_000, default: 10_000 },
  maxSpectators: { min: 0, max: 10_000, default: ROOM.maxSpectators },
  maxRequestBytes: { min: 256, max: 65_536, default: 8192 },
  maxJoinsPerMinute: { min: 1, max: 1_000_000_000 },
  maxConnectionsPerAddress: { min: 1, max: 1_000_000 },
  maxDatagramsPerSecond: { min: 10, max: 100_000, default: ROOM.datagramsPerSecond },
  maxDownloadBytesPerSecond: { min: 4000, max: 100_000_000, default: ROOM.downloadBytesPerSecond },
  maxCommandsPerSecond: { min: 1, max: 1000, default: ROOM.commandsPerSecond },
  maxLoadPercent: { min: 1, max: 100, default: 85 },
  maxStepMs: { min: 200, max: 86_400_000, default: DEFAULT_MAX_STEP_MS },
  keepSeatSeconds: { min: 2, max: 86_400, default: ROOM.keepSeatMs / 1000 },
  ticketSeconds: { min: 1, max: 600, default: ROOM.ticketMs / 1000 },
} as const;

/** The limits for one address when they are not given. Then they leave this machine out. */
export const PER_ADDRESS = { joinsPerMinute: 120, connections: 64 } as const;

/** The WebSocket and WebTransport connections that one address may have. */
export function connectionsPerAddress(
  { maxConnectionsPerAddress }: Pick<Numbers, "maxConnectionsPerAddress">,
  isOnThisMachine: boolean,
): number {
  return maxConnectionsPerAddress ?? (isOnThisMachine ? Infinity : PER_ADDRESS.connections);
}

/** Those options, each of which is set if it has a default. */
export type Numbers = {
  readonly [K in keyof typeof NUMBERS]: typeof NUMBERS[K] extends { default: number } ? number
    : number | undefined;
};
