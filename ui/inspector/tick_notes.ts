// Puts a tick's inputs and events into words, beside what was predicted of them.
import { formatCommand, type TickDescription } from "../../net/record/inspect.ts";
import { areEqual, formatTree, isBranch, type Tree } from "../../net/record/tree.ts";

/** One field of a seat's input. `predicted` is set only where it was wrong. */
export interface InputNote {
  readonly field: string;
  readonly value: string;
  readonly predicted?: string;
}

/** What a seat played. */
export interface SeatNote {
  readonly seat: number;
  readonly name: string;
  readonly missed: boolean;
  readonly fields: readonly InputNote[];
}

/** A seat change, a command or an event. */
export interface EventNote {
  readonly title: string;
  readonly detail: string;
  /** Whether the client predicted it for this tick, and the server's tick did not have it. */
  readonly isOnlyPredicted?: boolean;
}

/** A note for each seat that is taken. */
export function seatNotes(tick: TickDescription, predicted?: TickDescription): SeatNote[] {
  return tick.inputs.map(({ seat, name, missed, input }) => {
    const expected = predicted?.inputs.find((other) => other.seat === seat)?.input ?? input;
    const fields = Object.entries(input).map(([field, value]) => ({
      field,
      value: controlText(value),
      predicted: areEqual(value, expected[field]) ? undefined : controlText(expected[field]),
    }));
    return { seat, name, missed, fields };
  });
}

/** What happened, in the order in which the world met it, and then what was only predicted. */
export function eventNotes(tick: TickDescription, predicted?: TickDescription): EventNote[] {
  const unconfirmed = (predicted?.events ?? []).filter(({ type, key }) =>
    !tick.events.some((event) => event.type === type && event.key === key)
  );
  return [
    ...tick.seatChanges.map(({ seat, kind, ...joiner }) => ({
      title: `seat ${seat} ${kind}`,
      detail: kind === "joined" ? formatTree(joiner) : "",
    })),
    ...tick.commands.map((command) => ({
      title: `seat ${command.seat} sent`,
      detail: formatCommand(command),
    })),
    ...tick.events.map(eventNote),
    ...unconfirmed.map((event) => ({ ...eventNote(event), isOnlyPredicted: true })),
  ];
}

function eventNote({ type, key, data }: TickDescription["events"][number]): EventNote {
  return { title: type, detail: `key ${key} ${formatTree(data)}` };
}

/** A button is its level, and its presses if it has any: `down +1`. */
function controlText(value: Tree): string {
  if (!isBranch(value)) return formatTree(value);
  return (value.down ? "down" : "up") + (value.presses ? ` +${value.presses}` : "");
}
