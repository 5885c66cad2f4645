// The sweeps of what a result must not depend on, taken further than the suite has time for.
import { widen } from "./sweep.ts";

await widen(10, "islands", "terrain", "rollback", "scratch");
