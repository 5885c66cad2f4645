// The wire gives a difference a short name and two 32-bit integers. These fit any other into that.
import type { Difference } from "../../engine/state/diff.ts";
import { double } from "../../engine/state/scalars.ts";
import { decodeText, encodeText } from "../../engine/state/text.ts";

/** The most bytes in the name of a difference. */
export const MAX_FIELD_NAME_BYTES = 48;

/** What ends the names of a double's two words. */
const HIGH = "#hi", LOW = "#lo";

/** As many of `differences` as fit `limit` entries. One that is no 32-bit integer takes two. */
export function packDifferences(differences: readonly Difference[], limit: number): Difference[] {
  const packed: Difference[] = [], words = new Int32Array(4);
  for (const { field, left, right } of differences) {
    const isWhole = (left | 0) === left && (right | 0) === right;
    if (packed.length + (isWhole ? 1 : 2) > limit) break;
    if (isWhole) {
      packed.push({ field: shortened(field, MAX_FIELD_NAME_BYTES), left, right });
      continue;
    }
    const name = shortened(field, MAX_FIELD_NAME_BYTES - HIGH.length);
    double.write(words, 0, left);
    double.write(words, 2, right);
    packed.push({ field: name + HIGH, left: words[0], right: words[2] });
    packed.push({ field: name + LOW, left: words[1], right: words[3] });
  }
  return packed;
}

/** The differences that were packed. Words that make no finite number stay as they came. */
export function unpackDifferences(packed: readonly Difference[]): Difference[] {
  const differences: Difference[] = [];
  for (let i = 0; i < packed.length; i++) {
    const high = packed[i], low = packed[i + 1], field = high.field.slice(0, -HIGH.length);
    const isPair = high.field === field + HIGH && low?.field === field + LOW;
    const [left, right] = (["left", "right"] as const)
      .map((side) => isPair ? double.read(Int32Array.of(high[side], low[side]), 0) : NaN);
    const isJoined = Number.isFinite(left) && Number.isFinite(right);
    differences.push(isJoined ? { field, left, right } : high);
    if (isJoined) i++;
  }
  return differences;
}

/** A long name loses its middle: its start says which row it is, and its end which member. */
function shortened(name: string, maxBytes: number): string {
  const bytes = encodeText(name);
  if (bytes.length <= maxBytes) return name;
  const half = maxBytes - "...".length >> 1;
  let from = bytes.length - half;
  while ((bytes[from] & 0xc0) === 0x80) from++;
  return `${decodeText(encodeText(name, half))}...${decodeText(bytes.subarray(from))}`;
}
