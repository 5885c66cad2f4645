import type { Reader, Writer } from "./bits.ts";

/**
 * Why a connection ended: the player `left`; a newer connection `replaced` it; the server `removed`
 * the player; the match `finished`; the game's code threw (`fault`); the server `stopped`; or the
 * room is `restarting`, here or elsewhere, so that the client should join again.
 */
export type CloseReason =
  | "left"
  | "replaced"
  | "removed"
  | "finished"
  | "fault"
  | "stopped"
  | "restarting";

/** In the order of their codes on the wire. */
const CLOSE_REASONS: readonly CloseReason[] = [
  "left",
  "replaced",
  "removed",
  "finished",
  "fault",
  "stopped",
  "restarting",
];

/** Bytes of UTF-8 in a Close message's detail, at most. */
const MAX_DETAIL_BYTES = 200;

/** The end of a connection, in either direction. */
export interface Close {
  readonly type: "close";
  readonly reason: CloseReason;
  readonly detail: string;
  /** With `finished`, to a client that has presence: the room goes on, so join its next match. */
  readonly follows?: true;
}

/** That has the code after the last reason's. */
const CODES = [...CLOSE_REASONS, "follows"] as const;

export function writeClose(writer: Writer, { reason, detail, follows }: Close): void {
  writer.choice(follows ? "follows" : reason, CODES, 8);
  writer.text(detail, MAX_DETAIL_BYTES);
}

export function readClose(reader: Reader): Close {
  const reason = reader.choice(CODES, 8), detail = reader.text(MAX_DETAIL_BYTES);
  if (reason === "follows") return { type: "close", reason: "finished", detail, follows: true };
  return { type: "close", reason, detail };
}
