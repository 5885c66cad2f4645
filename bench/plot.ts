// Grouped bar charts as SVG, for the docs.

/** One chart: for each series, a value in each group. */
export interface Panel {
  readonly title: string;
  readonly values: readonly (readonly number[])[];
}

/** Charts side by side that share their groups and series. */
export interface Figure {
  readonly groups: readonly string[];
  readonly series: readonly string[];
  readonly panels: readonly Panel[];
}

const COLOURS = ["#0b6bcb", "#c9ced6", "#98a1ae", "#5d6675"];
const COLUMNS = 2, WIDTH = 440, HEIGHT = 190, LEGEND_HEIGHT = 36;
const MARGIN = 16, TITLE_HEIGHT = 44, AXIS_HEIGHT = 26;

/** A number to three digits at most, as tables and charts show it. */
export function short(value: number): string {
  return `${value >= 100 ? Math.round(value) : Number(value.toFixed(value >= 10 ? 1 : 2))}`;
}

/** The figure's SVG. Every bar starts at zero and carries its value. */
export function plot(figure: Figure): string {
  const { series, panels } = figure;
  const width = Math.min(panels.length, COLUMNS) * WIDTH;
  const height = LEGEND_HEIGHT + Math.ceil(panels.length / COLUMNS) * HEIGHT;
  const legend = series.flatMap((name, i) => {
    const x = MARGIN + i * 160;
    return [box(x, 14, 12, 12, COLOURS[i]), label(x + 18, 24, name, `font-size="13"`)];
  });
  const charts = panels.flatMap((panel, i) =>
    chart(figure, panel, i % COLUMNS * WIDTH, LEGEND_HEIGHT + Math.floor(i / COLUMNS) * HEIGHT)
  );
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" width="${width}" ` +
    `font-family="sans-serif" fill="#1c2430">`,
    ...[box(0, 0, width, height, "#fff"), ...legend, ...charts].map((line) => `  ${line}`),
    "</svg>\n",
  ].join("\n");
}

function chart({ groups }: Figure, { title, values }: Panel, left: number, top: number): string[] {
  const floor = top + HEIGHT - AXIS_HEIGHT, groupWidth = (WIDTH - 2 * MARGIN) / groups.length;
  const barWidth = groupWidth * 0.9 / values.length;
  const scale = (HEIGHT - AXIS_HEIGHT - TITLE_HEIGHT) / (Math.max(...values.flat()) || 1);
  const bars = groups.flatMap((group, g) => {
    const start = left + MARGIN + g * groupWidth;
    return [
      label(start + groupWidth / 2, floor + 16, group, `font-size="12" text-anchor="middle"`),
      ...values.flatMap((row, s) => {
        const x = start + groupWidth * 0.05 + s * barWidth, y = floor - row[g] * scale;
        return [
          box(x + 1, y, barWidth - 2, floor - y, COLOURS[s]),
          label(x + barWidth / 2, y - 3, short(row[g]), `font-size="9" text-anchor="middle"`),
        ];
      }),
    ];
  });
  return [
    label(left + MARGIN, top + 20, title, `font-size="14" font-weight="bold"`),
    box(left + MARGIN, floor, WIDTH - 2 * MARGIN, 1, "#98a1ae"),
    ...bars,
  ];
}

function box(x: number, y: number, width: number, height: number, fill: string): string {
  const [left, top, w, h] = [x, y, width, height].map((value) => value.toFixed(1));
  return `<rect x="${left}" y="${top}" width="${w}" height="${h}" fill="${fill}" />`;
}

function label(x: number, y: number, text: string, style: string): string {
  const escaped = text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  return `<text x="${x.toFixed(1)}" y="${y.toFixed(1)}" ${style}>${escaped}</text>`;
}
