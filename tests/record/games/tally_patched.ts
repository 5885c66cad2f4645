// The same game after a balance patch.
import { defineTally } from "./tally.ts";

export default defineTally({ version: 2 });
