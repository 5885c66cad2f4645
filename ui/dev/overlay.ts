import { addStyle, element, THEME } from "../parts/dom.ts";
import { type DevStatus, type Mistake, STATUS_PATH } from "./status.ts";

/** Asking holds no connection open, of which a browser has only six for all its tabs. */
const POLL_MS = 150;
/** A server that does not answer is asked less often. */
const RETRY_MS = 1000;
const NOTICE_MS = 8000;

const STYLE = `
.tw-dev { position: fixed; z-index: 2147483647; inset: 56px 12px auto; max-width: 760px;
  margin: auto; padding: 14px 18px; border-radius: 10px; background: #161d2bf5;
  border: 1px solid #f0b849; box-shadow: 0 8px 30px #0008; overflow-wrap: anywhere }
.tw-dev[role=alert] { border-color: #ff6b6b }
.tw-dev p { margin: 0 0 6px }
.tw-dev pre { margin: 0 0 8px; padding: 8px 10px; border-radius: 6px; background: #0c1018;
  overflow-x: auto }`;

/**
 * Shows the mistakes of the development server at `origin` over a page. A page that was made as
 * `version` is reloaded when the server has another; one with none is some other server's to reload.
 */
export function followDevServer(origin: string, version?: string): void {
  let shown = "", card: HTMLElement | undefined;
  /** The first error that the page's own code has left uncaught. */
  let thrown: Mistake | undefined;
  const note = (error: unknown): void => {
    thrown ??= { message: `The page threw ${error}. The browser's console has the line.` };
  };
  addEventListener("error", (event) => event.error && note(event.error));
  addEventListener("unhandledrejection", (event) => note(event.reason));

  const poll = async (): Promise<void> => {
    const status: DevStatus | undefined = await fetch(new URL(STATUS_PATH, origin))
      .then((response) => response.json()).catch(() => undefined);
    if (status && version !== undefined && status.version !== version) return location.reload();
    const wanted = status && { ...status, mistake: status.mistake ?? thrown };
    if (wanted && JSON.stringify(wanted) !== shown) {
      shown = JSON.stringify(wanted);
      card?.remove();
      card = cardFor(wanted);
      if (card) document.documentElement.append(card);
    }
    setTimeout(poll, status ? POLL_MS : RETRY_MS);
  };
  poll();
}

function cardFor({ mistake, isPaused, notices }: DevStatus): HTMLElement | undefined {
  if (!mistake && notices.length === 0) return undefined;
  addStyle(THEME);
  addStyle(STYLE);
  const card = element("aside", { className: "tw tw-dev", role: mistake ? "alert" : "status" });
  if (!mistake) {
    card.append(...notices.map((notice) => element("p", {}, notice)));
    setTimeout(() => card.remove(), NOTICE_MS);
    return card;
  }
  const { message, place } = mistake;
  if (place) card.append(element("p", {}, element("strong", {}, `${place.file}:${place.line}`)));
  card.append(element("p", {}, message));
  if (place) card.append(element("pre", {}, `${place.line} | ${place.lineText}`));
  const outlook = isPaused
    ? "Play goes on from the last good tick when this is mended."
    : "The page reloads when this is mended.";
  card.append(element("small", {}, outlook));
  return card;
}
