import type { ClientMessage, Input } from "../protocol/client_messages.ts";
import { readServerMessages } from "../protocol/server_messages.ts";
import type { Uplink } from "./uplink.ts";

/** Nothing may be left running to repeat a goodbye, so this many leave at once. */
const COPIES = 4;
const GOODBYE: ClientMessage = { type: "close", reason: "left", detail: "" };

/** Gives up every seat of a session. The session need not have been used. */
export function sayGoodbye(uplink: Uplink, ownSeat: number | undefined, nowMs: number): void {
  const seat = ownSeat ?? 0;
  const input: Input = {
    ...{ type: "input", seat, ready: false },
    ...{ clientAckServerTick: 0, newestTick: 0, inputs: [] },
  };
  for (let i = 0; i < COPIES; i++) uplink.send([input], [GOODBYE], nowMs, nowMs);
}

/** Whether a datagram says that the server has closed the session too. */
export function isFarewell({ link }: Uplink, datagram: Uint8Array, nowMs: number): boolean {
  const messages = link.decrypt(datagram, nowMs, readServerMessages);
  return typeof messages !== "string" && messages.some(({ type }) => type === "close");
}
