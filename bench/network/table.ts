import { short } from "../plot.ts";

/** Prints a Markdown table, so that it can go into the docs as it is. */
export function printTable(title: string, rows: readonly (readonly (string | number)[])[]): void {
  const cells = rows.map((row) => row.map((cell) => typeof cell === "number" ? short(cell) : cell));
  const widths = cells[0].map((_, i) => Math.max(3, ...cells.map((row) => row[i].length)));
  cells.splice(1, 0, widths.map((width) => "-".repeat(width)));
  const lines = cells.map((row) => row.map((cell, i) => cell.padEnd(widths[i])).join(" | "));
  console.log(`\n${title}\n\n${lines.map((line) => `| ${line} |`).join("\n")}`);
}
