// Giving up a connection's seats for certain, whatever it was doing.
import type { LeaveRequest } from "../protocol/leave.ts";
import type { Servers } from "./servers.ts";

/** How long it waits for a join that is under way, and then for the answer to its goodbye. */
const JOIN_WAIT_MS = 3000, ANSWER_WAIT_MS = 2000;
/** A fleet has other servers, and a connection that was kept alive may have just been closed. */
const TRIES = 3;
const BUSY_PAUSE_MS = 200;

/** Those that are under way in this process, each with its server's URL. */
const departures = new Map<Promise<void>, string>();

/** What is known of a connection that leaves. */
export interface Leaver {
  readonly servers: Servers;
  /** The newest resume token, which a request that is under way may yet replace. */
  readonly token: string | undefined;
  readonly asking: Promise<unknown> | undefined;
}

/** The departures that a new connection to `server` should wait for. */
export function departuresFrom(server: URL): Promise<void>[] {
  return [...departures].filter(([, url]) => url === server.href).map(([departure]) => departure);
}

/**
 * Has the lobby free the seats, and calls `finish` with whether it did, or had none to free. It never
 * rejects, unless that does.
 */
export function depart(leaver: Leaver, finish: (isDone: boolean) => Promise<void>): Promise<void> {
  const departure: Promise<void> = tellLobby(leaver).then(finish)
    .finally(() => departures.delete(departure));
  departures.set(departure, leaver.servers.first.href);
  return departure;
}

/** Resolves when `event` does, or after `ms`, and leaves no timer behind. */
export async function within(ms: number, event?: Promise<unknown>): Promise<void> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  await new Promise((resolve) => {
    timer = setTimeout(resolve, ms);
    event?.then(resolve, resolve);
  });
  clearTimeout(timer);
}

async function tellLobby(leaver: Leaver): Promise<boolean> {
  const { servers, token, asking } = leaver;
  // Before any wait, since a page that is unloading gets no other turn.
  const first = token === undefined || sayGoodbye(servers, { resume: token });
  if (asking) await within(JOIN_WAIT_MS, asking);
  const newest = leaver.token;
  if (!asking || newest === undefined || newest === token) return await first;
  await first;
  return await sayGoodbye(servers, { resume: newest });
}

async function sayGoodbye(servers: Servers, request: LeaveRequest): Promise<boolean> {
  const signal = AbortSignal.timeout(ANSWER_WAIT_MS);
  for (let tries = 0; tries < TRIES && !signal.aborted; tries++) {
    const reply = await servers.leave(request, signal);
    if ("left" in reply || reply.refused === "ended") return true;
    if (!reply.retry) break;
    if (reply.refused !== "unreachable") await within(BUSY_PAUSE_MS);
  }
  return false;
}
