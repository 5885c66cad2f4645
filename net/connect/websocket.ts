import type { Addresses } from "../protocol/join.ts";
import { MAX_DATAGRAM_BYTES } from "../protocol/limits.ts";
import { DatagramQueue, type Outlet } from "./datagram_queue.ts";
import type { Transport, TransportListener } from "./transport.ts";

/** A socket is given no more while it has had a message for this long. It cannot take one back. */
const MAX_BUFFERED_MS = 100;

/** Opens a WebSocket on which each binary message is one datagram. */
export function openWebSocket(
  addresses: Addresses,
  listener: TransportListener,
  signal: AbortSignal,
  Socket?: typeof WebSocket,
): Promise<Transport> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const socket = new (Socket ?? webSocketClass())(addresses.webSocket);
    const queue = new DatagramQueue(outletOf(socket));
    const close = (): void => {
      queue.flush(performance.now(), true);
      socket.onopen = socket.onmessage = socket.onclose = null;
      socket.close();
    };
    const fail = (): void => {
      signal.removeEventListener("abort", fail);
      close();
      reject(new Error(`no WebSocket could be opened to ${new URL(socket.url).host}`));
    };
    const send = (datagram: Uint8Array): void => queue.send(datagram, performance.now());

    signal.addEventListener("abort", fail);
    socket.binaryType = "arraybuffer";
    // A close follows every error, but `ws` throws one that nothing listens for.
    socket.onerror = () => {};
    socket.onclose = fail;
    socket.onopen = () => {
      signal.removeEventListener("abort", fail);
      socket.onclose = () => listener.closed();
      resolve({ name: "WebSocket", send, close });
    };
    socket.onmessage = ({ data }) => {
      if (data instanceof ArrayBuffer) listener.receive(new Uint8Array(data));
    };
  });
}

/** A socket tells only how many bytes it holds, so this remembers when each was written. */
function outletOf(socket: WebSocket): Outlet {
  const buffered: { readonly bytes: number; readonly sinceMs: number }[] = [];
  let bytes = 0;
  return {
    isReady(nowMs) {
      while (buffered.length > 0 && bytes - buffered[0].bytes >= socket.bufferedAmount) {
        bytes -= buffered.shift()!.bytes;
      }
      // Firefox may count its last message until it is given the next, so that one proves nothing.
      return socket.bufferedAmount <= MAX_DATAGRAM_BYTES ||
        nowMs - (buffered[0]?.sinceMs ?? nowMs) <= MAX_BUFFERED_MS;
    },
    write(datagram, nowMs) {
      if (socket.readyState !== socket.OPEN) return;
      buffered.push({ bytes: datagram.length, sinceMs: nowMs });
      bytes += datagram.length;
      socket.send(datagram as Uint8Array<ArrayBuffer>);
    },
  };
}

/** Node 20 has none of its own, and gets that of `ws` in a way that no bundler follows. */
function webSocketClass(): typeof WebSocket {
  if (typeof WebSocket === "function") return WebSocket;
  const { process } = globalThis as { process?: { getBuiltinModule?(name: string): unknown } };
  const loader = process?.getBuiltinModule?.("module") as NodeModules | undefined;
  if (loader) return loader.createRequire(import.meta.url)("ws");
  throw new Error("this runtime has no WebSocket, which needs Node 20.19 or later");
}

interface NodeModules {
  createRequire(from: string): (name: "ws") => typeof WebSocket;
}
