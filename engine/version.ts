/**
 * Rises with every change to the engine's core that alters a world's bits. `deno task determinism`
 * holds the hashes that belong to it.
 */
export const SIMULATION_VERSION = 1;

/**
 * The simulation version of a game that has these parts, on which peers and stored matches must
 * agree. Versions only rise, so the sum differs after a change to anything that the game uses.
 */
export function simulationVersion(parts: readonly { readonly version: number }[]): number {
  return parts.reduce((sum, { version }) => sum + version - 1, SIMULATION_VERSION);
}
