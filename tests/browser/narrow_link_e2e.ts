// Real QUIC, through a relay that carries less than the server sends.
import { openWebTransport } from "../../net/connect/webtransport.ts";
import { listenWebTransport } from "../../net/host/server/web_transport.ts";
import { TokenBucket } from "../../net/protocol/token_bucket.ts";
import { until } from "../support/processes.ts";

const SENT_PER_SECOND = 50, BYTES = 544, LINK_BYTES_PER_SECOND = 15_000;

/** Delays what comes from the server, and drops what is over the rate. QUIC then slows down. */
function narrowRelay(port: number) {
  const socket = Deno.listenDatagram({ transport: "udp", hostname: "127.0.0.1", port: 0 });
  const link = new TokenBucket(LINK_BYTES_PER_SECOND, 6000);
  (async () => {
    let client;
    for await (const [packet, from] of socket) {
      if (from.port !== port) await socket.send(packet, { ...client = from, port });
      else if (link.take(packet.length, performance.now())) {
        setTimeout(() => socket.send(packet, client).catch(() => {}), 200);
      }
    }
  })().catch(() => {});
  return { port: socket.addr.port, [Symbol.dispose]: () => socket.close() };
}

Deno.test({
  name: "on a narrow link, WebTransport keeps bringing fresh datagrams",
  // Deno lets go of a QUIC connection's resources only when it collects them.
  ...{ sanitizeOps: false, sanitizeResources: false },
  async fn() {
    await using stack = new AsyncDisposableStack();
    let peer;
    const listener = await listenWebTransport({
      ...{ hostname: "127.0.0.1", port: 0, tls: undefined, log: console.log },
      connect: (it) => (peer = it, { receive() {}, closed() {} }),
    });
    stack.defer(() => listener.close());
    const url = `https://127.0.0.1:${stack.use(narrowRelay(listener.port)).port}/`;
    // Counted in datagrams and not in time, so that a busy machine changes nothing.
    let sent = 0, heard = 0, freshest = 0;
    const receive = (datagram) => {
      heard = new Float64Array(datagram.slice().buffer)[0];
      if (sent - heard < SENT_PER_SECOND / 2) freshest = heard;
    };
    const { certificateHash } = listener, { signal } = new AbortController();
    await openWebTransport(
      { webTransport: { url, certificateHash } },
      { receive, closed() {} },
      signal,
    );
    await until("the session", () => peer);
    const send = () => peer.send(new Uint8Array(new Float64Array(BYTES / 8).fill(++sent).buffer));
    stack.adopt(setInterval(send, 1000 / SENT_PER_SECOND), clearInterval);

    await until("a queue", () => sent - heard > SENT_PER_SECOND / 2 && heard > 0);
    const queuedAt = sent;
    await until(
      "a fresh datagram after it",
      () => freshest > queuedAt + 2 * SENT_PER_SECOND,
      30_000,
    );
  },
});
