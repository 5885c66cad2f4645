// The character mover's sweeps and random levels, taken further than the suite has time for.
import { widen } from "./sweep.ts";

await widen(50, "mover_ground", "mover_platforms", "mover_crowds", "mover_bodies", "mover_levels");
