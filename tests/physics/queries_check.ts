// The sweeps of queries and of changes in play, taken further than the suite has time for.
import { widen } from "./sweep.ts";

await widen(25, "casts", "cast_seams", "edits", "body_edits", "shape_edits", "contact_list");
