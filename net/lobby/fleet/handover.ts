// How rooms leave a server of a fleet: because it is stopping, or because it has been deposed.
import type { Clock } from "../clock.ts";
import type { FleetParts } from "./adoption.ts";
import { canOpen } from "./placement.ts";

/** Rooms that are handed over before any has to be taken. If the others fill up, these wait. */
const HANDOVERS_AT_ONCE = 32;
/** How long a server stays after its last handover, to pass on the joins of those it sent away. */
const LINGER_MS = 1000;
const DRAIN_POLL_MS = 100;

/** Hands every room over, or lets it finish if no server can take it, until `deadline` aborts. */
export async function drain(parts: FleetParts, clock: Clock, deadline: AbortSignal): Promise<void> {
  const { membership, matches, host } = parts, { game, log } = host;
  let handed = 0, hasSaidSo = false;
  membership.isDraining = true;
  // The next owner could not say which build had run a match here.
  await matches.untilNamed();
  while (!deadline.aborted) {
    await membership.beat();
    if (matches.rooms.size === 0) break;
    const hasHeir = !membership.isRecovering && membership.others.some((it) => canOpen(it, game));
    if (hasHeir && membership.vacant.length === 0) {
      const batch = [...matches.rooms].slice(0, HANDOVERS_AT_ONCE);
      await Promise.all(batch.map((match) => release(parts, match)));
      handed += batch.length;
    } else if (!hasHeir) {
      // Rooms with no one in them need not be waited for. They stay in the registry.
      if (host.load().sessions === 0) break;
      const message = "No other server can take this one's rooms, so it finishes their matches.";
      if (!hasSaidSo) {
        log({ level: "info", event: "draining", message });
        host.forgoRematches?.();
      }
      hasSaidSo = true;
    }
    await clock.sleep(DRAIN_POLL_MS);
  }
  if (handed === 0) return;
  const message = `Handed over ${handed} room${handed === 1 ? "" : "s"}.`;
  log({ level: "info", event: "handed-over", message, fields: { rooms: handed } });
  await clock.sleep(LINGER_MS);
}

/** Closes each room that another server has taken over, which sends its players there. */
export function releaseFenced(parts: FleetParts): void {
  const { matches, owned, transfers, host } = parts;
  for (const match of matches.rooms) {
    const { isAbandoned, room, standing } = owned.mirrors.get(match)!;
    if (!isAbandoned || transfers.has(match)) continue;
    const message = `Room ${room}: Another server has taken it over. Its players are sent there.`;
    if (standing !== "lost") {
      host.log({ level: "warn", event: "fenced", message, fields: { room, match } });
    }
    release(parts, match);
  }
}

function release({ transfers, host }: FleetParts, match: string): Promise<void> {
  return transfers.during(match, host.release(match));
}
