// Where a visitor has switched storage off, even naming it throws.

type StorageName = "localStorage" | "sessionStorage";

/** What is stored under `key`, if anything is and storage is on. */
export function readStored(storage: StorageName, key: string): string | undefined {
  try {
    return globalThis[storage].getItem(key) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Stores `value`, if storage is on and has room. */
export function writeStored(storage: StorageName, key: string, value: string): void {
  try {
    globalThis[storage].setItem(key, value);
  } catch {
    // What is kept here is only a convenience.
  }
}
