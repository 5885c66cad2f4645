import type { Log } from "../../lobby/log.ts";

/** Where a server is to keep its matches. */
export interface StoreOptions {
  /** A directory. */
  readonly data: string | undefined;
  /** A Redis URL. */
  readonly redis: string | undefined;
  /** Always set with `redis`. */
  readonly secret: string | undefined;
  /** How long a silent server of a fleet keeps its rooms. */
  readonly leaseMs: number;
  readonly log: Log;
}
