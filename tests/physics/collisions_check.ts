// The sweeps of what meets what, taken further than the suite has time for.
import { widen } from "./sweep.ts";

await widen(100, "bounces", "sensors", "kinematic", "near_misses", "tiles");
