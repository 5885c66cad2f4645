import {
  encodeJoinRequest,
  type JoinReply,
  type JoinRequest,
  parseJoinReply,
} from "../protocol/join.ts";
import {
  encodeLeaveRequest,
  type LeaveReply,
  type LeaveRequest,
  parseLeaveReply,
} from "../protocol/leave.ts";

/** A server that hangs costs a whole timeout, so the others get several turns before its next. */
const HUNG_REST_MS = 5000;
/** A server that joins the fleet is known within this long: it may be the one to outlast ours. */
const POLL_MS = 5000;

/** A request that no Tickwire server answered. */
export interface NoAnswer {
  readonly refused: "unreachable";
  readonly message: string;
  readonly retry: true;
}

/** The URL that a `server` option stands for. Throws if it stands for none. */
export function serverUrl(server: string | URL | undefined): URL {
  const page = globalThis.location?.protocol.startsWith("http") ? location : undefined;
  const text = String(server ?? page?.origin ?? "127.0.0.1:7777");
  const whole = text.includes("://") ? text : `${page?.protocol ?? "http:"}//${text}`;
  if (/^https?:\/\//i.test(whole) && isUrl(whole)) {
    const { origin, pathname } = new URL(whole);
    return new URL(origin + pathname.replace(/\/?$/, "/"));
  }
  throw new TypeError(`The server is HOST:PORT or an HTTP URL, not ${JSON.stringify(text)}.`);
}

/** `URL.canParse` is newer than the oldest browsers that can play. */
function isUrl(text: string): boolean {
  try {
    return new URL(text) instanceof URL;
  } catch {
    return false;
  }
}

/** The server that a client was given and the rest of its fleet, which are asked in turn. */
export class Servers {
  readonly first: URL;
  /** The time from which each may be asked again. The earliest is next. */
  #turnsMs: Map<string, number>;
  /** The server that has the room, if it is one of a fleet. */
  #owner: URL | undefined;
  /** The server that gave the newest ticket. */
  #granter: string | undefined;
  #pollAtMs = 0;

  constructor(first: URL) {
    this.first = first;
    this.#turnsMs = new Map([[first.href, 0]]);
  }

  /** Sends a join to the server whose turn it is. It never rejects. */
  async ask(request: JoinRequest, signal: AbortSignal): Promise<JoinReply | NoAnswer> {
    const base = this.#next, headers = { "content-type": "application/json" };
    const init = { headers, body: encodeJoinRequest(request), signal };
    const reply = await post(new URL("join", base), init, (text, status) => {
      const parsed = parseJoinReply(text);
      // A proxy answers so while the server behind it restarts.
      return "refused" in parsed && parsed.refused === "malformed" && status !== 400
        ? undefined
        : parsed;
    });
    if ("refused" in reply) {
      this.#passTurn(base, signal);
    } else {
      this.#granter = base;
      this.#learn(reply.fleet);
    }
    return reply;
  }

  /** Sends a goodbye likewise. It needs no preflight and outlives a page. It never rejects. */
  async leave(request: LeaveRequest, signal: AbortSignal): Promise<LeaveReply | NoAnswer> {
    const base = this.#next, init = { body: encodeLeaveRequest(request), keepalive: true, signal };
    // A server that is too old for it says 404, and asking again would not help.
    const reply = await post(
      new URL("leave", base),
      init,
      (text, status) => status === 502 || status === 504 ? undefined : parseLeaveReply(text),
    );
    if ("refused" in reply) this.#passTurn(base, signal);
    return reply;
  }

  /** Asks now and then who else is in the fleet. An answer that makes no sense changes nothing. */
  poll(nowMs: number): void {
    if (!this.#owner || nowMs < this.#pollAtMs) return;
    this.#pollAtMs = nowMs + POLL_MS;
    fetch(new URL("fleet", this.#owner), { signal: AbortSignal.timeout(POLL_MS) })
      .then((response) => response.json())
      .then(({ fleet }) => this.#learn(fleet))
      .catch(() => {});
  }

  /** Whether the room's server runs older rules than its files hold; `undefined` if it cannot say. */
  async askIfStale(): Promise<boolean | undefined> {
    const url = new URL("stale", this.#owner ?? this.#granter);
    try {
      const response = await fetch(url, { signal: AbortSignal.timeout(POLL_MS) });
      const { stale } = await response.json();
      return typeof stale === "boolean" ? stale : undefined;
    } catch {
      return undefined;
    }
  }

  get #next(): string {
    return [...this.#turnsMs].sort((a, b) => a[1] - b[1])[0][0];
  }

  #passTurn(base: string, signal: AbortSignal): void {
    this.#turnsMs.set(base, performance.now() + (signal.aborted ? HUNG_REST_MS : 0));
  }

  #learn(fleet: readonly string[]): void {
    // A token that was given over HTTPS is never sent in the clear.
    const peers = fleet.filter(isUrl).map(serverUrl)
      .filter(({ protocol }) => protocol === "https:" || this.first.protocol === "http:");
    this.#owner = peers[0];
    this.#turnsMs = new Map([this.first, ...peers].map(({ href }) => [href, 0]));
  }
}

/** `read` gives nothing for an answer that is not a Tickwire server's. */
async function post<Reply>(
  url: URL,
  init: RequestInit & { signal: AbortSignal },
  read: (text: string, status: number) => Reply | undefined,
): Promise<Reply | NoAnswer> {
  const noAnswer = (cause: string): NoAnswer => ({
    refused: "unreachable",
    message: `Cannot reach a Tickwire server at ${url.host}: ${cause}.`,
    retry: true,
  });
  try {
    const response = await fetch(url, { method: "POST", ...init }), { status } = response;
    return read(await response.text(), status) ??
      noAnswer(`something else answers there, with status ${status}. Check the address`);
  } catch (error) {
    return noAnswer(
      init.signal.aborted ? "it does not answer. Check the address" : causeOf(error, url),
    );
  }
}

function causeOf(error: unknown, url: URL): string {
  const text = `${error} ${(error as Error).cause}`;
  if (/certificate/i.test(text)) return "its certificate is not trusted. Check its name and issuer";
  if (/dns error|ENOTFOUND|EAI_AGAIN/.test(text)) return "the name is unknown. Check the address";
  // A browser does not tell a page that its origin was refused.
  const isCrossOrigin = globalThis.location && location.origin !== url.origin;
  return "the connection failed. Check the address, and that the server is running" +
    (isCrossOrigin ? ` with --allow-origin ${location.origin}` : "");
}
