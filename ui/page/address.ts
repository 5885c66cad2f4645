// Keeps a visit in the page's address and its entry of the history, so that a reload repeats it.
import type { ConnectOptions } from "../../net/connect/connection.ts";
import { tabStore } from "../../net/connect/tab_store.ts";
import { readStored, writeStored } from "./storage.ts";
import { joinOf, searchOf, type Visit, visitAt } from "./visit.ts";

const NAME_KEY = "tickwire.name";
/** The parameters that say how to connect, and not where. */
const OPTIONS = ["mode", "transport", "network"];

/** The visit that this page had before a reload, or else the one that its address asks for. */
export function readVisit(base: ConnectOptions = {}): Visit {
  const kept: { search: string; visit: Visit } | undefined = history.state?.tickwire;
  if (kept?.search === location.search) return kept.visit;
  const name = base.name ?? readStored("localStorage", NAME_KEY) ??
    `Guest ${10 + Math.floor(Math.random() * 90)}`;
  return visitAt(location.search, { ...base, name });
}

export function keepVisit(visit: Visit): void {
  const search = searchOf(visit, location.search);
  try {
    // Unlike `sessionStorage`, this is not copied to a tab that the page opens.
    const state = { ...history.state, tickwire: { search, visit } };
    history.replaceState(state, "", Object.assign(new URL(location.href), { search }));
  } catch {
    // A sandbox may forbid it, and then a reload is a new visit.
  }
}

/** Keeps a name for later visits. */
export function rememberName(name: string): void {
  writeStored("localStorage", NAME_KEY, name);
}

/** The options to join with: the visit's, then the address's, then the game's. */
export function optionsOf(visit: Visit, game: string, base: ConnectOptions = {}): ConnectOptions {
  const query = new URLSearchParams(location.search);
  const given = OPTIONS.filter((key) => query.get(key)).map((key) => [key, query.get(key)]);
  const key = `tickwire page ${base.server ?? location.origin} ${game} ${visit.tokenKey}`;
  return {
    ...base,
    // A visitor can see that the page is waiting, and can leave.
    retryForMs: base.retryForMs ?? Infinity,
    // After the #, which a browser sends to no server and which an invitation leaves out.
    admission: new URLSearchParams(location.hash.slice(1)).get("admission") ?? base.admission,
    // A game's own store has room for one token, and during a move there are two.
    resume: base.resume && visit.moves > 0 ? tabStore(key) : base.resume ?? tabStore(key),
    ...Object.fromEntries(given),
    ...joinOf(visit),
  };
}

/** Loads the page again, without the parameters that say how to connect. */
export function dropOptions(): void {
  const query = new URLSearchParams(location.search);
  for (const key of OPTIONS) query.delete(key);
  location.search = `${query}`;
}
