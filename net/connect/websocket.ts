import type { Addresses } from "../protocol/join.ts";
import type { Transport, TransportListener } from "./transport.ts";

/** Past this backlog a datagram is dropped: it would arrive too late to be of use. */
const MAX_BUFFERED_BYTES = 16 * 1024;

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
    const close = (): void => {
      socket.onopen = socket.onmessage = socket.onclose = null;
      socket.close();
    };
    const fail = (): void => {
      signal.removeEventListener("abort", fail);
      close();
      reject(new Error(`no WebSocket could be opened to ${new URL(socket.url).host}`));
    };
    const send = (datagram: Uint8Array): void => {
      if (socket.readyState !== socket.OPEN || socket.bufferedAmount > MAX_BUFFERED_BYTES) return;
      socket.send(datagram as Uint8Array<ArrayBuffer>);
    };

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

/** Node 20 has none of its own, and gets that of `ws` in a way that no bundler follows. */
function webSocketClass(): typeof WebSocket {
  if (typeof WebSocket === "function") return WebSocket;
  const { process } = globalThis as { process?: { getBuiltinModule?(name: string): unknown } };
  const loader = process?.getBuiltinModule?.("module") as NodeModules | undefined;
  if (loader) return loader.createRequire(import.meta.url)("ws");
  throw new Error("this runtime has no WebSocket, which needs Node 20.16 or later");
}

interface NodeModules {
  createRequire(from: string): (name: "ws") => typeof WebSocket;
}
