// Typed commands, as a game author declares, sends and reads them.
import type { Fields } from "../state/row.ts";

/** The commands that a game declares: the fields of each, by name. */
export type CommandSpecs = Readonly<Record<string, Fields>>;

/**
 * A field's value as plain, read-only data.
 *
 * @ignore
 */
export type Frozen<V> = V extends number | string | boolean ? V
  : V extends Iterable<infer Item> ? readonly Frozen<Item>[]
  : { readonly [K in keyof V]: Frozen<V[K]> };

/** A reliable message from a player to the game. */
export interface Command {
  /** Who sent it. */
  readonly seat: number;
  /** What the player sent: anything at all, so check it. A typed command has `""`. */
  readonly text: string;
  /** The name under which a typed command is declared. */
  readonly type?: string;
  /** A typed command's fields, frozen. Each is in its range, but a handle may name anything. */
  readonly data?: unknown;
}

/** What a command says, whoever sends it. */
export type CommandBody = Omit<Command, "seat">;

/** A command that waits for a frame. */
export interface QueuedCommand {
  readonly body: CommandBody;
  /** The first tick that may have it. Its sender predicts it on that one. */
  readonly tick: number;
}
