// `sessionStorage` outlives a reload, but a tab that is duplicated or made by `window.open` starts
// with a copy of it. So a page marks the tokens that it holds, and takes the marks off as it goes.
// A mark that is found is then from a page that lives in another tab, or from one that crashed or
// was discarded, and only asking that page can tell which.
import type { ResumeStore } from "./connection.ts";

/** How long a page has to say that it lives, where there are no locks. */
const ANSWER_MS = 700;

/** The name by which this page is marked and asked for, once it holds a token. */
let pageName: string | undefined;
/** The keys of its tokens. */
const held = new Set<string>();

/** A store that may be read once `ready` has resolved, or at once without it. */
export interface TabStore extends ResumeStore {
  readonly ready?: Promise<void>;
}

/** Storage that outlives a reload or a crash and is not shared, so two tabs are two players. */
export function tabStore(key: string): TabStore | undefined {
  // Deno has a `sessionStorage` too, which all the connections of a process would share.
  if (!("document" in globalThis)) return undefined;
  const save = (token: string | undefined): void => {
    write(key, token);
    write(markOf(key), token && (pageName ??= announcePage()));
    held[token ? "add" : "delete"](key);
  };
  const load = (): string | undefined => {
    const token = read(key);
    save(token);
    return token;
  };
  const holder = read(markOf(key));
  if (holder === undefined || holder === pageName) return { load, save };
  const ready = isAlive(holder).then((isCopy) =>
    void (isCopy && !held.has(key) && save(undefined))
  );
  return { load, save, ready };
}

function markOf(key: string): string {
  return `${key} holder`;
}

/** Makes this page known to others for as long as it lives, and gives its name. */
function announcePage(): string {
  const name = `tickwire page ${crypto.getRandomValues(new Uint32Array(2)).join("-")}`;
  // A lock is held also while a page is frozen, but only a secure context has them.
  locks()?.request(name, {}, () => new Promise(() => {})).catch(() => {});
  const channel = new BroadcastChannel(name);
  channel.onmessage = ({ data }) => data === "alive?" && channel.postMessage("alive");
  addEventListener("pagehide", () => held.forEach((key) => write(markOf(key), undefined)));
  addEventListener("pageshow", () => held.forEach((key) => write(markOf(key), name)));
  return name;
}

async function isAlive(name: string): Promise<boolean> {
  const isLocked = await locks()?.request(name, { ifAvailable: true }, (lock) => !lock)
    .catch(() => undefined);
  return isLocked ?? await new Promise((resolve) => {
    const channel = new BroadcastChannel(name);
    const answer = (isAlive: boolean): void => {
      clearTimeout(timer);
      channel.close();
      resolve(isAlive);
    };
    const timer = setTimeout(() => answer(false), ANSWER_MS);
    channel.onmessage = ({ data }) => data === "alive" && answer(true);
    channel.postMessage("alive?");
  });
}

/** Web Locks, typed here because a program for Deno or Node may have no types of the DOM. */
function locks(): Locks | undefined {
  return (navigator as { locks?: Locks }).locks;
}

interface Locks {
  request<T>(name: string, options: object, use: (lock: unknown) => T): Promise<Awaited<T>>;
}

function read(key: string): string | undefined {
  try {
    return sessionStorage.getItem(key) ?? undefined;
  } catch {
    return undefined;
  }
}

function write(key: string, value: string | undefined): void {
  try {
    if (value) sessionStorage.setItem(key, value);
    else sessionStorage.removeItem(key);
  } catch {
    // A browser may forbid storage, and then a reload is a new player.
  }
}
