/** Where a socket is. */
export interface Address {
  /** A name or an IP address, without brackets. */
  readonly hostname: string;
  /** From 1 to 65535. */
  readonly port: number;
}

/** Reads `HOST:PORT` or `[IPV6]:PORT`; `undefined` for anything else. */
export function parseAddress(text: string): Address | undefined {
  const match = /^(?:\[([\da-f:.]+)\]|([\w.-]+)):(\d{1,5})$/i.exec(text);
  if (!match) return undefined;
  const port = Number(match[3]);
  return port >= 1 && port <= 65535 ? { hostname: match[1] ?? match[2], port } : undefined;
}

/** The text that {@linkcode parseAddress} reads. */
export function formatAddress({ hostname, port }: Address): string {
  return hostname.includes(":") ? `[${hostname}]:${port}` : `${hostname}:${port}`;
}
