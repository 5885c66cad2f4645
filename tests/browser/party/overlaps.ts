// Finds what overlaps or is cut on a page, by bounding boxes.

/** Runs in the page. Only a panel may scroll, and only a name may end in an ellipsis. */
export function findFlaws() {
  const PARTS =
    "button, input, select, h1, h2, h3, p, li, small, dt, dd, label, summary, progress, " +
    ".tw-stick, .tw-keys b, .tw-banner, .tw-card, .tw-sheet, aside";
  const flaws = [],
    name = (it) => `<${it.className || it.localName}> ${it.textContent.slice(0, 20)}`;
  const isOutside = (a, b) =>
    a.left < b.left - 1 || a.top < b.top - 1 || a.right > b.right + 1 || a.bottom > b.bottom + 1;
  const parts = [...document.querySelectorAll(PARTS)]
    .filter((it) => it.checkVisibility() && !it.parentElement.closest("aside"))
    .map((it) => ({ it, box: it.getBoundingClientRect() }));
  for (const { it, box } of parts) {
    for (let frame = it.parentElement; frame !== document.body; frame = frame.parentElement) {
      const isFrame = getComputedStyle(frame).overflowY !== "visible";
      if (isFrame && isOutside(box, frame.getBoundingClientRect())) {
        flaws.push(`${name(it)} is cut`);
      }
    }
    const isSqueezed = it.matches("button, h2, p, li") && it.scrollWidth > it.clientWidth + 1;
    if (isSqueezed || (it.matches("[type=text]") && box.width < 60)) {
      flaws.push(`${name(it)} is squeezed`);
    }
    if (it.querySelector(":scope > bdi")?.clientWidth < 36) {
      flaws.push(`${name(it)} hides its name`);
    }
  }
  for (const [i, { it, box: a }] of parts.entries()) {
    for (const { it: other, box: b } of parts.slice(i + 1)) {
      const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
      const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
      if (across > 1 && down > 1 && !it.contains(other)) {
        flaws.push(`${name(it)} overlaps ${name(other)}`);
      }
    }
  }
  const { width, height } = document.querySelector("main").getBoundingClientRect();
  if (Math.min(width, height) < 150) flaws.push(`The picture is only ${width} × ${height}`);
  return flaws;
}

/** The smallest phones, each side of each of the layout's breaks, a tablet and a desktop. */
const SIZES = [
  ...[[320, 568], [360, 640], [541, 720], [768, 1024]],
  ...[[568, 320], [601, 320], [750, 342], [844, 390], [861, 561], [1001, 701]],
];

/** Each flaw at each size. With `SHOTS` set to a folder, it leaves a picture of each there. */
export async function sweep(tab, scene) {
  const flaws = [], folder = Deno.env.get("SHOTS");
  for (const [width, height] of SIZES) {
    await tab.setViewportSize({ width, height });
    const found = await tab.evaluate(findFlaws);
    flaws.push(...found.map((flaw) => `${scene}, ${width} × ${height}: ${flaw}`));
    if (folder) await tab.screenshot({ path: `${folder}/${scene}-${width}.png` });
  }
  return flaws;
}
