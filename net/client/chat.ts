import type { Schema } from "../../engine/game/contract.ts";
import { rulesOf } from "../../engine/game/rules.ts";
import { encodeText } from "../../engine/state/text.ts";
import { type ChatLine, MAX_LINE_BYTES } from "../protocol/chat.ts";
import { ChatChannel } from "./chat_channel.ts";
import { Client } from "./client.ts";
import type { Seated } from "./seated.ts";

/** A client's way to speak. */
export interface Chat {
  /**
   * Says up to 200 bytes to `all`, as by default, to the speaker's `team`, or to one seat. `from` is
   * the seat of a local player other than the first. False if it has no seat, or 16 lines wait.
   */
  send(text: string, options?: { readonly to?: ChatLine["to"]; readonly from?: number }): boolean;
}

/**
 * Lets a client talk with the others in its room, in a game that has `chat: true`. No world hears a
 * line, no replay holds one, and only those whom it is for are sent it. `listener` gets each once and
 * in order, the client's own too. A team is one of `room.teams`, or without those an audience.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { defineGame, input, openChat } from "@tickwire/tickwire";
 * import { simulate } from "@tickwire/tickwire/testing";
 *
 * const game = defineGame({
 *   name: "parlour",
 *   version: 1,
 *   maxPlayers: 4,
 *   room: { teams: ["red", "blue"] },
 *   chat: true,
 *   input: { wave: input.button() },
 *   step() {},
 * });
 * const match = simulate(game, { players: 4 }), heard: string[] = [];
 * const chats = match.clients.map((it) => openChat(it, ({ text }) => heard.push(text)));
 * match.run({ seconds: 1 });
 * chats[0].send("Go left", { to: "team" });
 * match.run({ seconds: 1 });
 * assertEquals(heard, ["Go left", "Go left"]);
 * ```
 */
export function openChat<T extends Schema>(
  client: Seated<T>,
  listener: (line: ChatLine) => void,
): Chat {
  if (!(client instanceof Client)) {
    throw new TypeError("openChat takes what connect gives. An offline match has no chat.");
  }
  const { name, schema, maxPlayers, views } = rulesOf(client.game);
  if (schema.chat !== true) throw new TypeError(`${name} has no chat. Add chat: true to the game.`);
  if (client.chat) throw new TypeError("This client's chat is open already.");
  const channel = client.chat = new ChatChannel(listener);
  return {
    send(text, { to = "all", from: seat = client.seat } = {}) {
      if (typeof text !== "string" || encodeText(text).length > MAX_LINE_BYTES) {
        throw new RangeError(`A line of chat is text of up to ${MAX_LINE_BYTES} bytes.`);
      }
      const isSeat = Number.isInteger(to) && +to >= 0 && +to < maxPlayers;
      if (to !== "all" && to !== "team" && !isSeat) {
        throw new RangeError(`A line goes to "all", to "team" or to a seat, not to ${to}.`);
      }
      if (to === "team" && !schema.room?.teams && !views) {
        throw new TypeError(`${name} has no teams. Declare room.teams, or send to a seat.`);
      }
      if (seat === undefined || client.closed) return false;
      return client.players.some((it) => it.seat === seat) && channel.post({ seat, to, text });
    },
  };
}
