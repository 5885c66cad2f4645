// The sweeps of how bodies move and come to rest, taken further than the suite has time for.
import { widen } from "./sweep.ts";

await widen(80, "mechanics", "sleep", "joint_drives", "joint_features", "assemblies");
