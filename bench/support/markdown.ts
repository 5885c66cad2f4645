// A Markdown table that is printed as it is measured, since a row may take minutes.

/** Starts a table, after an empty line. */
export function head(...names: string[]): void {
  console.log();
  row(...names);
  row(...names.map(() => "---"));
}

/** Prints the next row. */
export function row(...cells: (string | number)[]): void {
  console.log(`| ${cells.join(" | ")} |`);
}
