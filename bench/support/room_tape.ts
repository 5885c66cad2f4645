import type { Path } from "../../net/room/address_check.ts";
import type { Room } from "../../net/room/room.ts";

/** Something that was done to a room, to be done to a twin of it. What that sends goes nowhere. */
export type RoomCall = (room: Room) => unknown;

/** Shadows a room's methods by ones that note each call, in the list that this gives. */
export function tapeRoom(original: Room, updated?: () => void): RoomCall[] {
  const calls: RoomCall[] = [], paths = new Map<string, Path>();
  const { admit, receive, update } = original;
  original.admit = (...call) => {
    calls.push((room) => room.admit(...call));
    return admit.call(original, ...call);
  };
  original.receive = (datagram, path, nowMs) => {
    const { address } = path, nowhere = paths.get(address) ?? { address, send: () => {} };
    paths.set(address, nowhere);
    calls.push((room) => room.receive(datagram, nowhere, nowMs));
    receive.call(original, datagram, path, nowMs);
  };
  original.update = (nowMs) => {
    calls.push((room) => room.update(nowMs));
    update.call(original, nowMs);
    updated?.();
  };
  return calls;
}
