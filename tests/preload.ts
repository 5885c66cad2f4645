// `deno task test` runs this before each test file.
import { invariants } from "../engine/state/invariant.ts";

invariants.enabled = true;
