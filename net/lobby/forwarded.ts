// What proxies say of a request, in `X-Forwarded-*` or in `Forwarded` (RFC 7239).

/** An HTTP request's headers. Lines of one name are joined by commas. */
export interface RequestHeaders {
  get(name: string): string | null;
}

/** What an operator has said about the proxies in front of a server. */
export interface Proxies {
  /** Whether there are any. */
  readonly trustProxy: boolean;
  /** How many entries they add to a header, and so how many are believed. Default: 1. */
  readonly proxyHops?: number;
  /** The header that they write. Without this, `Forwarded` counts where the other is missing. */
  readonly proxyHeader?: "x-forwarded-for" | "forwarded";
}

/** What the outermost proxy saw. A part that it does not tell is `undefined`. */
export interface Forwarded {
  /** An IP address, without a port or brackets. */
  readonly address: string | undefined;
  readonly host: string | undefined;
  readonly isHttps: boolean | undefined;
}

const IPV4 = /^(\d{1,3}(?:\.\d{1,3}){3})(?::[\w.-]+)?$/;
const IPV6 = /^\[([\da-f:.]{2,45})\](?::[\w.-]+)?$|^([\da-f]*:[\da-f]*:[\da-f:.]{0,43})$/i;

/** Each proxy appends what it saw. Everything before their entries is the client's own word. */
export function readForwarded(
  headers: RequestHeaders,
  { trustProxy, proxyHops = 1, proxyHeader }: Proxies,
): Forwarded {
  // Quotes hide no comma here: a client could open one, and so swallow what a proxy appends.
  const entryOf = (header: string): string | undefined => {
    const entries = trustProxy ? headers.get(header)?.split(",") : undefined;
    return entries?.[Math.max(entries.length - proxyHops, 0)].trim();
  };
  const standard = proxyHeader === "x-forwarded-for" ? undefined : entryOf("forwarded");
  const told = (name: "for" | "host" | "proto"): string | undefined =>
    (proxyHeader === "forwarded" ? undefined : entryOf(`x-forwarded-${name}`)) ??
      parameterOf(standard, name);
  const node = told("for") ?? "", proto = told("proto");
  return {
    address: (IPV4.exec(node) ?? IPV6.exec(node))?.slice(1).find(Boolean),
    host: told("host"),
    isHttps: proto === undefined ? undefined : /^(https|wss)$/i.test(proto),
  };
}

function parameterOf(element: string | undefined, name: string): string | undefined {
  const pair = element?.split(";").map((it) => it.trim())
    .find((it) => it.toLowerCase().startsWith(`${name}=`));
  return pair?.slice(name.length + 1).replace(/^"(.*)"$/, "$1");
}
