import type { ConnectOptions } from "./connection.ts";
import type { OpenTransport, Transport } from "./transport.ts";
import { openWebSocket } from "./websocket.ts";
import { openWebTransport } from "./webtransport.ts";

/** Blocked UDP gives no error, only silence. This is enough for QUIC on a slow link. */
const HEAD_START_MS = 1000;

/** What a `transport` option stands for. */
export function chooseTransport(choice: ConnectOptions["transport"] = "auto"): OpenTransport {
  if (typeof choice === "function") return choice;
  if (choice === "auto") return withFallback(openWebTransport, openWebSocket);
  if (choice === "webtransport") return openWebTransport;
  if (choice === "websocket") return openWebSocket;
  throw new RangeError(`The option transport is auto, webtransport or websocket, not ${choice}.`);
}

/** Tries `fallback` too once `preferred` fails or is slow, and keeps whichever opens first. */
export function withFallback(preferred: OpenTransport, fallback: OpenTransport): OpenTransport {
  return async (addresses, listener, signal) => {
    const race = new AbortController(), abort = (): void => race.abort();
    const enter = async (open: OpenTransport): Promise<Transport> => {
      const transport = await open(addresses, listener, race.signal);
      if (race.signal.aborted) transport.close();
      race.signal.throwIfAborted();
      race.abort();
      return transport;
    };
    signal.throwIfAborted();
    signal.addEventListener("abort", abort);
    let timer: ReturnType<typeof setTimeout> | undefined;
    const first = enter(preferred);
    const second = new Promise((start) => {
      timer = setTimeout(start, HEAD_START_MS);
      first.catch(start);
    }).then(() => enter(fallback));
    try {
      return await Promise.any([first, second]);
    } catch (error) {
      throw (error as AggregateError).errors[1];
    } finally {
      clearTimeout(timer);
      signal.removeEventListener("abort", abort);
    }
  };
}
