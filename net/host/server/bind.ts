import { lookup } from "node:dns/promises";
import { isIP } from "node:net";
import { formatAddress } from "../address.ts";
import { oneLine, RunError } from "../errors.ts";
import { Whereabouts } from "./addresses.ts";
import type { Config } from "./config.ts";
import { Listener } from "./listener.ts";
import type { KeyPair } from "./pem.ts";
import type { Shards } from "./shards.ts";
import { tellOfAddresses } from "./sockets/local_addresses.ts";

/** A free TCP port may be taken in UDP, so `--port 0` gets this many tries. */
const TRIES = 8;

/** A server's ports, open. */
export interface Bound {
  readonly listener: Listener;
  readonly whereabouts: Whereabouts;
}

/** Opens the TCP port, and each shard's first UDP port. */
export async function bind(config: Config, shards: Shards, tls?: KeyPair): Promise<Bound> {
  for (let tries = config.port === 0 ? TRIES : 1;; tries--) {
    const listener = new Listener(config, tls);
    let port = config.port;
    try {
      const ip = await addressOf(config.host);
      const whereabouts = new Whereabouts(config, ip, await listener.listen(ip, port));
      for (const [worker, shard] of shards.all.entries()) {
        const ports = whereabouts.udpPortsOf(worker);
        port = ports[0];
        await shard.call("listen", ip, ports);
      }
      listener.onReached = tellOfAddresses(shards);
      return { listener, whereabouts };
    } catch (error) {
      await listener.close();
      if (tries > 1 && /AddrInUse/.test(nameOf(error))) continue;
      if (/RunError/.test(nameOf(error))) throw error;
      const address = formatAddress({ hostname: config.host, port });
      throw new RunError(`Cannot listen on ${address}: ${causeAndRemedy(error)}`);
    }
  }
}

/** A name is resolved once, so that TCP and UDP cannot end up on different addresses. */
async function addressOf(host: string): Promise<string> {
  if (host === "localhost") return "127.0.0.1";
  return isIP(host) ? host : (await lookup(host)).address;
}

function causeAndRemedy(error: unknown): string {
  const name = nameOf(error);
  if (/AddrInUse|EADDRINUSE/.test(name)) return "the port is in use. Choose another with --port.";
  if (/PermissionDenied|EACCES/.test(name)) {
    return "this user may not use that port. Choose one from 1024 up with --port.";
  }
  if (/AddrNotAvailable|EADDRNOTAVAIL|ENOTFOUND|EAI_/.test(name)) {
    return "this machine has no such address. Use --host 0.0.0.0, and --advertise for that one.";
  }
  return oneLine(error);
}

function nameOf(error: unknown): string {
  const { name, code } = error as { name?: string; code?: string };
  return `${name} ${code}`;
}
