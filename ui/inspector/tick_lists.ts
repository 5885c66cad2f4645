import { element } from "../parts/dom.ts";
import type { EventNote, SeatNote } from "./tick_notes.ts";

/** A row for each seat, and a column for each field of the input. */
export function inputTable(seats: readonly SeatNote[]): HTMLElement {
  if (seats.length === 0) return element("small", {}, "No seat is taken.");
  const titles = ["seat", ...seats[0].fields.map(({ field }) => field)];
  const head = element("tr", {}, ...titles.map((title) => element("th", {}, title)));
  return element("table", {}, head, ...seats.map(inputRow));
}

function inputRow({ seat, name, missed, fields }: SeatNote): HTMLElement {
  const who = element("td", { title: name }, `${seat} `);
  if (missed) who.append(element("mark", { title: "The server filled this input in" }, "missed"));
  who.append(element("bdi", {}, name));
  const cells = fields.map(({ value, predicted }) => {
    const cell = element("td", {}, value);
    if (predicted !== undefined) {
      cell.append(element("div", { className: "tw-predicted", title: "Predicted" }, predicted));
    }
    return cell;
  });
  return element("tr", {}, who, ...cells);
}

/** A line for each seat change, command and event. */
export function eventList(notes: readonly EventNote[]): HTMLElement {
  if (notes.length === 0) return element("small", {}, "No events on this tick.");
  const items = notes.map(({ title, detail, isOnlyPredicted }) =>
    element(
      "li",
      { className: isOnlyPredicted ? "tw-predicted" : "" },
      element("b", {}, isOnlyPredicted ? `${title}, only predicted` : title),
      " ",
      element("bdi", {}, detail),
    )
  );
  return element("ol", {}, ...items);
}
