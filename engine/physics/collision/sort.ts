/**
 * Sorts the first `count` numbers, by Shell's method with Knuth's gaps. An array's own `sort` would
 * need a view of that length, which is garbage.
 */
export function sortStart(values: Float64Array, count: number): void {
  let gap = 1;
  while (9 * gap < count) gap = 3 * gap + 1;
  for (; gap > 0; gap = gap / 3 | 0) {
    for (let i = gap; i < count; i++) {
      const value = values[i];
      let at = i;
      for (; at >= gap && values[at - gap] > value; at -= gap) values[at] = values[at - gap];
      values[at] = value;
    }
  }
}
