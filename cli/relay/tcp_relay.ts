import type { Address } from "../../net/host/address.ts";

/** Each takes two sockets. Further ones are closed at once. */
const MAX_CONNECTIONS = 1024;

/**
 * Passes TCP on as it is, so that the address which a server advertises also serves its page and
 * its joins. Loss cannot be staged above TCP, so none is. Throws if the port is taken.
 */
export function relayTcp(listen: Address, server: Address): void {
  const listener = Deno.listen(listen);
  let open = 0;
  const carry = async (client: Deno.TcpConn): Promise<void> => {
    using _closing = client;
    if (open > MAX_CONNECTIONS) return;
    using upstream = await Deno.connect(server);
    for (const end of [client, upstream]) end.setNoDelay();
    await Promise.all([
      client.readable.pipeTo(upstream.writable),
      upstream.readable.pipeTo(client.writable),
    ]);
  };
  (async () => {
    for await (const client of listener) {
      open++;
      carry(client).catch(() => {}).finally(() => open--);
    }
  })();
}
