// The bots stand in for a game's backend, and sign their own admissions.
import { signAdmission } from "../../net/lobby/admission.ts";
import type { Plan } from "./plan.ts";

/** Long enough for the clocks of two machines to disagree. */
const ADMISSION_MS = 10 * 60_000;
const ID_PREFIX = "bot-";

/** The failure of a bot whose data never reached the game. */
export const ADMISSION_IGNORED = {
  code: "admission",
  message: "The server has no secret, so it ignored --admission-data. " +
    "Start it with the same TICKWIRE_SECRET.",
};

/**
 * What signs a fresh admission for each try to join; `undefined` without a secret. `generation`
 * counts the players who have had this bot's place before. All of them get the same data.
 */
export function admissionSigner(
  { id, secret, room, admissionData }: Plan,
  bot: number,
  generation: number,
): (() => string) | undefined {
  if (secret === undefined) return undefined;
  const player = `${ID_PREFIX}${id}-${bot}-${generation}`;
  const data = admissionData.length > 0 ? admissionData[bot % admissionData.length] : undefined;
  return () =>
    signAdmission(secret, { player, room, data, expiresAtMs: Date.now() + ADMISSION_MS });
}

/**
 * Whether a player's id came from a bot's admission, in this run or one whose session it resumes.
 * A server with no secret reads no admission, and makes an id up.
 */
export function isAdmittedId(playerId: string): boolean {
  return playerId.startsWith(ID_PREFIX);
}
