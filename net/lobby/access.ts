import { type JoinRefusal, refusal } from "../protocol/join.ts";
import { type Proxies, readForwarded, type RequestHeaders } from "./forwarded.ts";
import { bare, spellingsOf } from "./secret.ts";
import { isSameSecret } from "./signed_token.ts";

const FORWARDING_HEADERS = [
  "forwarded",
  "via",
  "x-forwarded-for",
  "x-forwarded-host",
  "x-forwarded-proto",
  "x-real-ip",
];
const HOST = /^([\w.-]{1,253}|\[[\da-f:.]{2,45}\])(:\d{1,5})?$/i;

/** What an operator has said about who may use a server. */
export interface AccessRules extends Proxies {
  /** Whether it is bound to loopback, and advertises nothing else. */
  readonly isLoopbackOnly: boolean;
  readonly isHttps: boolean;
  readonly secret: string | undefined;
  readonly open: boolean;
  readonly metricsToken: string | undefined;
}

/** Whether `hostname`, with or without brackets, can only be this machine. */
export function isLoopback(hostname: string): boolean {
  return /^(localhost|(::ffff:)?127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(hostname);
}

function isSpellingOf(secret: string, shown: string): boolean {
  return spellingsOf(secret).some((spelling) => isSameSecret(shown, spelling));
}

/** Who made an HTTP request, as far as that can be believed, and what they may do. */
export class Caller {
  readonly address: string;
  /** The name by which it reached the server, with any port; empty if that is not a valid one. */
  readonly host: string;
  readonly isHttps: boolean;
  /** Whether a proxy has passed the request on, believed or not. */
  readonly isProxied: boolean;
  /** Whether it is a program on this machine, and not a proxy for others. */
  readonly isOnThisMachine: boolean;
  /** The origin of the page that made the request, if a page did. */
  readonly origin: string | undefined;
  readonly #rules: AccessRules;
  readonly #headers: RequestHeaders;

  constructor(rules: AccessRules, headers: RequestHeaders, peerAddress: string) {
    const forwarded = readForwarded(headers, rules);
    const host = forwarded.host ?? headers.get("host") ?? "";
    this.address = forwarded.address ?? peerAddress;
    this.isHttps = forwarded.isHttps ?? rules.isHttps;
    // A browser leaves the scheme's own port out of its origin, and some proxies put it in.
    this.host = HOST.test(host)
      ? host.toLowerCase().replace(this.isHttps ? /:443$/ : /:80$/, "")
      : "";
    this.isProxied = FORWARDING_HEADERS.some((name) => headers.get(name) !== null);
    this.isOnThisMachine = isLoopback(peerAddress) && !this.isProxied;
    this.origin = headers.get("origin") ?? undefined;
    this.#rules = rules;
    this.#headers = headers;
  }

  get hostname(): string {
    return this.host.replace(/:\d+$/, "");
  }

  /** The Host counts because a page can point its own name at 127.0.0.1. */
  get #isPlainlyLocal(): boolean {
    const { secret, isLoopbackOnly } = this.#rules;
    return secret === undefined && isLoopbackOnly && this.isOnThisMachine &&
      isLoopback(this.hostname);
  }

  /** Whether it may read `/rooms` and `/metrics`. */
  get mayInspect(): boolean {
    const { secret, metricsToken } = this.#rules;
    const shown = /^Bearer (.+)$/i.exec(this.#headers.get("authorization") ?? "")?.[1];
    const opens = (token?: string) =>
      !!token && !!shown && [shown, bare(shown)].some((it) => isSpellingOf(token, it));
    return this.#isPlainlyLocal || opens(metricsToken) || opens(secret);
  }

  /** Whether it is no page, or one of the server's own, or one of `allowedOrigins`. */
  isFromAllowedOrigin(allowedOrigins: readonly string[]): boolean {
    const { origin, host } = this;
    if (origin === undefined || allowedOrigins.includes(origin)) return true;
    // A proxy that ends TLS may not say so, and then only the page knows the scheme.
    const isOwn = origin === `https://${host}` || (!this.isHttps && origin === `http://${host}`);
    return isOwn || allowedOrigins.includes("*");
  }

  /** Why it may not even ask to join; `undefined` if it may. */
  refusalToPlay(allowedOrigins: readonly string[]): JoinRefusal | undefined {
    const { secret, open } = this.#rules;
    if (this.host === "") return refusal("malformed", "The request has no valid Host header.");
    if (secret === undefined && !open && !this.#isPlainlyLocal) {
      return refusal(
        "forbidden",
        "This server takes only local requests, with no proxy. " +
          "Set TICKWIRE_SECRET, or start it with --open.",
      );
    }
    if (this.isFromAllowedOrigin(allowedOrigins)) return undefined;
    const origin = JSON.stringify(this.origin!.slice(0, 100));
    return refusal("forbidden", `A page from ${origin} may not join. Add it with --allow-origin.`);
  }
}
