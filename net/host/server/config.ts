import type { Rules } from "../../../engine/game/rules.ts";
import { resolveSettings, type Settings } from "../../../engine/game/settings.ts";
import { MAX_REDUNDANCY } from "../../protocol/limits.ts";
import { type AccessRules, isLoopback } from "../../lobby/access.ts";
import { MIN_SECRET_LENGTH } from "../../lobby/secret.ts";
import { type Address, parseAddress } from "../address.ts";
import { flagName, oneLine, UsageError } from "../errors.ts";
import { NUMBERS, type Numbers } from "./numbers.ts";
import type { ServerOptions } from "./options.ts";

type Passed = "tls" | "tlsFiles" | "data" | "redis" | "webtransport";

/** A server's options, checked and with their defaults. */
export interface Config extends Numbers, AccessRules, Pick<ServerOptions, Passed> {
  readonly game: Rules;
  /** The URL of the game's module, if it is known. */
  readonly gameUrl: string | undefined;
  /** Without brackets. */
  readonly host: string;
  readonly players: number;
  readonly tickRate: number;
  readonly proxyHops: number | undefined;
  readonly settings: Settings;
  readonly redundancy: number | "auto";
  readonly udp: "standard" | "batch";
  readonly allowOrigins: readonly string[];
  readonly advertise: Address | undefined;
  readonly advertiseWebtransport: Address | undefined;
  readonly advertiseWebsocket: URL | undefined;
  readonly advertiseHttp: URL | undefined;
  readonly advertisePeer: URL | undefined;
}

// deno-fmt-ignore
const OPTIONS: readonly (keyof ServerOptions)[] = [
  "game", "host", "advertise", "advertiseWebsocket", "advertiseWebtransport", "advertiseHttp",
  "advertisePeer", "webtransport", "settings", "redundancy", "secret", "open", "metricsToken",
  "allowOrigins", "trustProxy", "proxyHeader", "tls", "tlsFiles", "data", "redis", "udp", "log",
  "onResult", "onViolation", "onDesync", ...Object.keys(NUMBERS) as (keyof Numbers)[],
];

/** Whether listening on `host` means listening on every address. */
export function isWildcard(host: string): boolean {
  return host === "0.0.0.0" || host === "::";
}

/** Checks options, alone and together. Throws a `UsageError` for the first that is wrong. */
export function configure(options: ServerOptions, game: Rules, gameUrl?: string): Config {
  game.checkOptions(options, "startServer", OPTIONS);
  const { secret, metricsToken, tls, data, redis, webtransport, redundancy = "auto" } = options;
  const numbers = Object.fromEntries(
    Object.entries(NUMBERS).map(([name, spec]) => {
      const value = options[name as keyof Numbers] ?? (spec as { default?: number }).default;
      if (value !== undefined) checkRange(name, value, spec);
      return [name, value];
    }),
  ) as Numbers;
  if (redundancy !== "auto") checkRange("redundancy", redundancy, { min: 1, max: MAX_REDUNDANCY });
  if (typeof webtransport === "number") checkRange("webtransport", webtransport, NUMBERS.port);

  const host = (options.host ?? "127.0.0.1").replace(/^\[(.*)\]$/, "$1");
  const advertised = {
    advertise: address("advertise", options.advertise),
    advertiseWebtransport: address("advertiseWebtransport", options.advertiseWebtransport),
    advertiseWebsocket: url("advertiseWebsocket", options.advertiseWebsocket, "ws"),
    advertiseHttp: url("advertiseHttp", options.advertiseHttp, "http"),
    advertisePeer: url("advertisePeer", options.advertisePeer, "http"),
  };
  const hostnames = [host, ...Object.values(advertised).map((it) => it?.hostname ?? host)];
  const config: Config = {
    ...numbers,
    ...advertised,
    ...{ game, gameUrl, host, secret, metricsToken, tls, data, redis, webtransport, redundancy },
    udp: options.udp ?? "standard",
    players: numbers.players ?? game.maxPlayers,
    tickRate: numbers.tickRate ?? game.tickRate,
    settings: settingsOf(game, options.settings),
    allowOrigins: (options.allowOrigins ?? []).map((origin) =>
      origin === "*" ? origin : url("allowOrigin", origin, "http")!.origin
    ),
    isLoopbackOnly: hostnames.every(isLoopback),
    tlsFiles: options.tlsFiles,
    isHttps: (tls ?? options.tlsFiles) !== undefined,
    open: options.open ?? false,
    trustProxy: (numbers.proxyHops ?? Number(options.trustProxy || !!options.proxyHeader)) > 0,
    proxyHeader: options.proxyHeader,
  };
  const conflict = conflicts(config).find(([applies]) => applies);
  if (conflict) throw new UsageError(conflict[1]);
  return config;
}

function conflicts(config: Config): [boolean, string][] {
  const { game, players, bots, secret, redis, port, workers } = config;
  const isShort = (text?: string) => text !== undefined && text.length < MIN_SECRET_LENGTH;
  const tooShort = `needs at least ${MIN_SECRET_LENGTH} characters. Try \`openssl rand -hex 32\`.`;
  return [
    [
      !/^([\w.-]+|[\da-f:.]*:[\da-f.]*:[\da-f:.]*(%\w+)?)$/i.test(config.host),
      `--host must be an IP address or a name, not ${JSON.stringify(config.host)}.`,
    ],
    [
      players > game.maxPlayers,
      `--players is ${players}, but ${game.name} seats ${game.maxPlayers}. Give that or fewer.`,
    ],
    [bots > players, `--bots is ${bots}, but a room seats ${players}. Give that or fewer.`],
    [
      config.udp !== "standard" && config.udp !== "batch",
      `--udp must be standard or batch, not ${JSON.stringify(config.udp)}.`,
    ],
    [
      ![undefined, "x-forwarded-for", "forwarded"].includes(config.proxyHeader),
      `--proxy-header must be x-forwarded-for or forwarded, not ${
        JSON.stringify(config.proxyHeader)
      }.`,
    ],
    [!!config.tls && !!config.tlsFiles, "Give `tls` or `tlsFiles`, and not both."],
    [secret === "", `The secret is set, but empty. It ${tooShort}`],
    [isShort(secret), `The secret ${tooShort}`],
    [isShort(config.metricsToken), `The metrics token ${tooShort}`],
    [
      !config.isLoopbackOnly && secret === undefined && !config.open,
      "This server could be reached from other machines. " +
      "Set TICKWIRE_SECRET to ask for admissions, or say --open to let anyone join.",
    ],
    [
      redis !== undefined && !/^rediss?:\/\//.test(redis),
      "--redis must be a URL such as redis://127.0.0.1:6379.",
    ],
    [
      redis !== undefined && secret === undefined,
      "A fleet needs a secret. Set the same TICKWIRE_SECRET on each of its servers.",
    ],
    [
      redis !== undefined && isWildcard(config.host) && !config.advertise,
      "A server in a fleet must know its own address. Give --advertise HOST:PORT.",
    ],
    [
      workers > 1 && config.gameUrl === undefined,
      "Each worker loads the game for itself, so give `game` as the URL of its module.",
    ],
    [
      Math.max(port, config.advertise?.port ?? 0) + workers > 65536,
      `${workers} workers need that many ports in a row. Choose a lower --port.`,
    ],
  ];
}

function checkRange(name: string, value: number, { min, max }: { min: number; max: number }): void {
  if (Number.isInteger(value) && value >= min && value <= max) return;
  throw wrong(name, `a whole number from ${min} to ${max}`, value);
}

function address(name: string, text: string | undefined): Address | undefined {
  const parsed = text === undefined ? undefined : parseAddress(text);
  if (text === undefined || (parsed && !isWildcard(parsed.hostname))) return parsed;
  throw wrong(name, "a host and a port that clients can reach, such as example.com:7777", text);
}

function url(name: string, text: string | undefined, scheme: string): URL | undefined {
  if (text === undefined) return undefined;
  const parsed = URL.parse(text);
  if (parsed && [`${scheme}:`, `${scheme}s:`].includes(parsed.protocol)) return parsed;
  throw wrong(name, `a URL such as ${scheme}s://example.com`, text);
}

function settingsOf(game: Rules, settings: Settings | undefined): Settings {
  try {
    return resolveSettings(game.schema.settings ?? {}, settings);
  } catch (error) {
    throw new UsageError(oneLine(error));
  }
}

function wrong(name: string, expected: string, value: unknown): UsageError {
  return new UsageError(`--${flagName(name)} must be ${expected}, not ${JSON.stringify(value)}.`);
}
