// The brief match, in a room that offers another.
import { defineGame } from "../../mod.ts";
import brief from "./brief_game.ts";

export default defineGame({ ...brief.schema, rematch: true });
