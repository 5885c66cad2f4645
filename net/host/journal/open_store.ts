import type { MatchStore } from "../../lobby/store.ts";
import type { StoreOptions } from "./store_options.ts";
import { DataDirectory } from "./data_directory.ts";
import { Journal } from "./journal.ts";

/** The store for `--data`, `--redis` or both. Throws an error of one line if it cannot be had. */
export async function openStore(options: StoreOptions): Promise<MatchStore> {
  const directory = options.data === undefined ? undefined : await DataDirectory.open(options.data);
  try {
    if (directory && options.redis === undefined) {
      return new Journal(directory, await directory.resumeKey(), options.log);
    }
    const { Fleet } = await import("../fleet/fleet.ts");
    return await Fleet.open(options, directory);
  } catch (error) {
    directory?.close();
    throw error;
  }
}
