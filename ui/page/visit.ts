// What the page's address and the browser's storage say about how to join.
import type { ConnectOptions } from "../../net/connect/connection.ts";
import { readStored, writeStored } from "./storage.ts";

const NAME_KEY = "tickwire.name";
const PARAMETERS = ["room", "name", "mode", "transport", "network"];

/** The address as it would be, where the browser does not let the page change it. */
let unwritten: URL | undefined;

/** The options to join with: the address's, then the game's, then the name that was used last. */
export function visitOptions(base: ConnectOptions = {}): ConnectOptions {
  const query = new URLSearchParams((unwritten ?? location).search);
  const given = PARAMETERS.filter((key) => query.get(key)).map((key) => [key, query.get(key)]);
  return {
    ...base,
    // A visitor can see that the page is waiting, and can leave.
    retryForMs: base.retryForMs ?? Infinity,
    name: base.name ?? storedName(),
    spectate: query.has("spectate") || base.spectate,
    // After the #, which a browser sends to no server and which an invitation leaves out.
    admission: new URLSearchParams(location.hash.slice(1)).get("admission") ?? base.admission,
    ...Object.fromEntries(given),
    // Apart from `room`, so that a player who stops watching is back at their own address and seat.
    ...query.get("spectate") && { room: query.get("spectate") },
  };
}

/** Writes a choice into the address, so that a reload repeats it. `undefined` takes it out. */
export function setParameter(key: string, value: string | undefined): void {
  const url = new URL(unwritten ?? location.href);
  if (value === undefined) url.searchParams.delete(key);
  else url.searchParams.set(key, value);
  try {
    history.replaceState(null, "", url);
    unwritten = undefined;
  } catch {
    unwritten = url;
  }
}

/** The address that brings a friend to a room. */
export function invitation(room: string): string {
  return new URL(`?room=${room}`, location.href).href;
}

/** Keeps a name for later visits. */
export function rememberName(name: string): void {
  // Where storage is switched off, the address has to remember.
  if (!writeStored("localStorage", NAME_KEY, name)) setParameter("name", name);
}

function storedName(): string {
  return readStored("localStorage", NAME_KEY) ?? `Guest ${10 + Math.floor(Math.random() * 90)}`;
}
