// A balancer gives a WebSocket to any server of a fleet. That one passes it on to the room's.
import { connect, isIP } from "node:net";
import { connect as connectTls } from "node:tls";
import { encodeText } from "../../../engine/state/text.ts";
import { isFailure, readToken, signToken } from "../../lobby/signed_token.ts";
import { CLOCK_SKEW_MS } from "./forward.ts";
import { refuseUpgrade, type Upgrade } from "./listener.ts";

/** Proves that a server with the secret has taken this WebSocket from a client at an address. */
export const RELAY_HEADER = "x-tickwire-relay";
const ANSWER_MS = 2000;
/** The room's server closes a silent WebSocket sooner, unless that server has vanished. */
const SILENCE_MS = 15_000;

/**
 * The query that leads a WebSocket to the server at `peerUrl`, for `lifeMs`. It is signed, so that
 * a client cannot have a server connect anywhere else.
 */
export function routeTo(peerUrl: string, secret: string, lifeMs: number): string {
  const claims = { peerUrl, expiresAtMs: Date.now() + lifeMs + CLOCK_SKEW_MS };
  return `?route=${signToken(encodeText(secret), "route", claims)}`;
}

/** The server that a request's target leads to, if it has a route that is authentic and in force. */
export function routeOf(target: string, secret: string | undefined): string | undefined {
  return claimOf(/[?&]route=([^&]*)/.exec(target)?.[1], "route", "peerUrl", secret);
}

/** The address of the client whose WebSocket a peer has passed on with `proof`. */
export function relayedAddress(proof: string | null, secret?: string): string | undefined {
  return claimOf(proof ?? undefined, "relay", "address", secret);
}

/** Joins a client's connection to a peer's `/ws`. The peer answers, and applies its limits. */
export function relayWebSocket(
  [request, client, head]: Upgrade,
  { peerUrl, address, secret }: { peerUrl: string; address: string; secret: string },
): void {
  const url = new URL(peerUrl), isHttps = url.protocol === "https:";
  const host = url.hostname.replace(/^\[|\]$/g, ""), port = +url.port || (isHttps ? 443 : 80);
  const peer = isHttps
    ? connectTls({ host, port, servername: isIP(host) ? undefined : host })
    : connect({ host, port });
  peer.setNoDelay();
  const claims = { address, expiresAtMs: Date.now() + CLOCK_SKEW_MS };
  const lines = [
    ...["GET /ws HTTP/1.1", `host: ${url.host}`, "connection: upgrade", "upgrade: websocket"],
    ...["sec-websocket-key", "sec-websocket-version"]
      .map((name) => `${name}: ${request.headers[name] ?? ""}`),
    `${RELAY_HEADER}: ${signToken(encodeText(secret), "relay", claims)}`,
  ];
  peer.write(`${lines.join("\r\n")}\r\n\r\n`);
  peer.write(head);
  peer.setTimeout(ANSWER_MS).once("data", () => peer.setTimeout(SILENCE_MS));
  peer.on("timeout", () => peer.destroy()).on("error", () => peer.destroy());
  client.pipe(peer).pipe(client, { end: false });
  peer.on("close", () => peer.bytesRead > 0 ? client.destroy() : refuseUpgrade(client, 502));
  client.on("close", () => peer.destroy());
}

function claimOf(
  token: string | undefined,
  purpose: "route" | "relay",
  name: string,
  secret: string | undefined,
): string | undefined {
  if (token === undefined || secret === undefined) return undefined;
  const check = { keys: [encodeText(secret)], purpose, unixMs: Date.now() };
  const claims = readToken(token, check, (claims) => ({ value: claims.text(name, 512) }));
  return isFailure(claims) ? undefined : claims.value;
}
