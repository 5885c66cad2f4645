// What `connect` takes and gives.
import type { Part, Schema } from "../../engine/game/contract.ts";
import type { Team } from "../../engine/game/schema.ts";
import type { SettingValues } from "../../engine/game/settings.ts";
import type { ClientOptions } from "../client/options.ts";
import type { Seated } from "../client/seated.ts";
import type { PlayerOptions } from "../client/seated_player.ts";
import type { RefusalCode } from "../protocol/join.ts";
import type { Network } from "../simulator/profiles.ts";
import type { OpenTransport } from "./transport.ts";

/** Where a resume token waits for the next process or page. Whoever has it can take the seat. */
export interface ResumeStore {
  /** The token that was saved last, if any. */
  load(): string | undefined;
  /** Keeps a token, or forgets the one it has. */
  save(token: string | undefined): void;
}

/** Where and how to join. */
export interface ConnectOptions<T extends Schema = Schema> extends Partial<ClientOptions> {
  /** `HOST:PORT` or a URL. By default a page's own origin, and elsewhere 127.0.0.1:7777. */
  readonly server?: string | URL;
  /** The room to join or open. Without it, any public room with a free seat. */
  readonly room?: string;
  /** With `false`, a room that is not there is not opened, and the join is refused as `absent`. */
  readonly create?: boolean;
  /** What other players see. */
  readonly name?: string;
  /** The team that the player would like. By default the smallest. */
  readonly team?: Team<T>;
  /** Up to three more players at this machine. All are seated, or none. */
  readonly locals?: readonly PlayerOptions<T>[];
  /** Further seats that the room must have. They are held for 30 s for those who name its `room`. */
  readonly reserve?: number;
  /** Whether to watch, and take no seat. */
  readonly spectate?: boolean;
  /** Settings for the room, if this player opens it. */
  readonly settings?: Partial<SettingValues<Part<T, "settings">>>;
  /** For a server with a secret. A function is asked each time that one is needed. */
  readonly admission?: string | (() => string | Promise<string>);
  /** With `false` it has no `presence`, changes no name, and does not stay for a rematch. */
  readonly presence?: boolean;
  /** `auto`, the default, is WebTransport where it works and WebSocket where it does not. */
  readonly transport?: "auto" | "webtransport" | "websocket" | OpenTransport;
  /** Where to keep the resume token: in a page `sessionStorage`, unless this is `false`. */
  readonly resume?: ResumeStore | false;
  /**
   * How long a first join is tried again, with backoff, while it is refused as `full`, `unavailable`
   * or for its `rate`. By default 30 s, but 0 where only the room is full. It may be `Infinity`.
   */
  readonly retryForMs?: number;
  /** A simulated bad link, in front of the real one. */
  readonly network?: Network;
  /** Whether to start no timer, so that worlds change only as datagrams come and in `update`. */
  readonly manual?: boolean;
}

/** Why a connection is not playing, or not as it should. */
export interface ConnectionProblem {
  /** A refusal; or the server is `unreachable` over HTTP; or it is `silent` to datagrams. */
  readonly code: RefusalCode | "unreachable" | "silent";
  /** The cause and the remedy, for a person. */
  readonly message: string;
  /** With `full`: it is the server that has no place, so another room would do no better. */
  readonly serverFull?: boolean;
  /** While the connection keeps trying: when it next does, as `performance.now()` counts. */
  readonly retryAtMs?: number;
}

/** A player's or spectator's place in a match on a server. */
export interface Connection<T extends Schema = Schema> extends Seated<T> {
  /** The room's name, once it has joined. */
  readonly room: string | undefined;
  /** What carries its datagrams, such as `WebTransport`, once it has joined. */
  readonly transport: string | undefined;
  /**
   * Why the last try to join failed, until one works. If it is `closed`, that is the reason. In play
   * it is `game` once mismatches have shown that this client's code is not the server's.
   */
  readonly problem: ConnectionProblem | undefined;
  /** When `update` next has something to do, as `performance.now()` counts. */
  readonly wakeAtMs: number;
  /** Resolves once it is live. Rejects, with the reason, if it closes first. */
  live(): Promise<void>;
  /** Brings the worlds and `fraction` up to this moment. Call it before drawing each frame. */
  update(): void;
  /** Changes the simulated link, or with `undefined` removes it. */
  simulate(network: Network | undefined): void;
  /** Loses every datagram and fails every join for this long, as a tunnel would. */
  cut(durationMs: number): void;
  /**
   * Closes it, and gives up its seats, also those of a join that is under way. It resolves once they
   * are free, or the server has proved out of reach. A later `connect` waits for that by itself.
   */
  leave(): Promise<void>;
  /** Closes it without a word. The seat is kept for a minute, for the resume token. */
  disconnect(): void;
}
