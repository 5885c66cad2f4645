import type { OpenTransport } from "../../net/connect/transport.ts";
import { openWebSocket } from "../../net/connect/websocket.ts";

/**
 * A WebSocket that sends at once, as a browser's does. Deno's own leaves Nagle's algorithm on,
 * which holds each input back until the one before it has been acknowledged.
 */
export const openPromptWebSocket: OpenTransport = async (addresses, listener, signal) => {
  // @ts-types="@types/ws"
  const ws = await import("ws");
  return openWebSocket(addresses, listener, signal, ws.WebSocket as unknown as typeof WebSocket);
};
