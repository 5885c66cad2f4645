/**
 * Rises with every change to the engine that alters a world's bits. Peers and stored matches must
 * agree on it. `deno task determinism` holds the hashes that belong to it.
 */
export const SIMULATION_VERSION = 1;
