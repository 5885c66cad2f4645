// Real Chromium for end-to-end tests. Use it inside `testWith("chromium", ...)`, which gives its path.
import { type BrowserContextOptions, chromium, type Page } from "playwright-core";

/** Generous, because other test files share the machine. A test that passes never waits it out. */
const DEADLINE_MS = 60_000;

/** They look for other hosts, or start a renderer for each window's address bar. */
const UNWANTED_FEATURES = [
  ...["MediaRouter", "DialMediaRouteProvider", "OptimizationHints", "Translate", "HttpsUpgrades"],
  ...["PaintHolding", "WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "InitialWebUI"],
];

/** Few pixels, since every frame is painted by the processor. */
const WINDOW: BrowserContextOptions = {
  viewport: { width: 640, height: 400 },
  deviceScaleFactor: 0.5,
};
export const DESKTOP: BrowserContextOptions = {
  viewport: { width: 1280, height: 720 },
  deviceScaleFactor: 1,
};
export const PHONE: BrowserContextOptions = {
  viewport: { width: 390, height: 780 },
  deviceScaleFactor: 2,
  isMobile: true,
  hasTouch: true,
};

/** Playwright's page, in a profile of its own. */
export interface Tab extends Page {
  /** Errors in the console, uncaught exceptions, dialogs, and requests to other hosts. */
  readonly problems: string[];
}

export interface TabOptions extends BrowserContextOptions {
  /** Runs in the page before its own scripts, on every load. */
  before?: string | (() => void);
}

/** A headless Chromium. Hold it with `await using`. */
export interface Chromium extends AsyncDisposable {
  open(url: string, options?: TabOptions): Promise<Tab>;
}

export async function launchChromium(
  executablePath: string,
  extraArgs: string[] = [],
): Promise<Chromium> {
  // No name is looked up, so nothing that a page or the browser does can leave this machine.
  const hosts = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost";
  const browser = await chromium.launch({
    executablePath,
    args: [hosts, "--disable-gpu", `--disable-features=${UNWANTED_FEATURES}`, ...extraArgs],
    // Playwright would take these for itself, and the tests could not be stopped.
    ...{ handleSIGINT: false, handleSIGTERM: false, handleSIGHUP: false },
  });
  return {
    async open(url, { before, ...options } = {}) {
      const context = await browser.newContext({ ...WINDOW, ...options });
      const page = await context.newPage(), problems: string[] = [];
      context.setDefaultTimeout(DEADLINE_MS);
      page.on("console", (line) => line.type() === "error" && problems.push(line.text()));
      page.on("pageerror", (error) => problems.push(error.stack ?? error.message));
      page.on("dialog", (dialog) => {
        problems.push(`A dialog: ${dialog.message()}`);
        dialog.dismiss();
      });
      page.on("request", (request) => {
        const { hostname } = new URL(request.url());
        if (hostname && hostname !== "127.0.0.1" && hostname !== "localhost") {
          problems.push(`A request to ${hostname}`);
        }
      });
      if (before) await page.addInitScript(before);
      await page.goto(url);
      return Object.assign(page, { problems });
    },
    [Symbol.asyncDispose]: () => browser.close(),
  };
}
