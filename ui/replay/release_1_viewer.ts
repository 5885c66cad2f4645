// Release 1's page knows no viewer frame, but it plays a file that is dropped on it.
import { receiveReplays } from "./viewer_frame.ts";

/** Makes a viewer frame of release 1's page, once that has opened. */
export function adoptRelease1Page(): void {
  const page = document.querySelector(".tw-page");
  if (!page) return void requestAnimationFrame(adoptRelease1Page);
  // Its buttons lead to a match.
  page.querySelector(".tw-bar")?.remove();
  receiveReplays((file) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([file.slice()], "match.replay"));
    page.dispatchEvent(new DragEvent("drop", { dataTransfer }));
  });
}
