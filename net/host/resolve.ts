import { lookup } from "node:dns/promises";
import { isIP } from "node:net";

/** The IP address for a name. A datagram's `send` would look a name up at every call. */
export async function ipOf(hostname: string): Promise<string> {
  return isIP(hostname) ? hostname : (await lookup(hostname, { order: "ipv4first" })).address;
}
