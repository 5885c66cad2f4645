// Real Firefox for end-to-end tests. Use it inside `testWith("firefox-esr", ...)`, which gives its
// path. Playwright sends commands that Firefox ESR does not know, so Puppeteer drives this one.
import { launch, type Page } from "puppeteer-core";

/** Generous, because other test files share the machine. A test that passes never waits it out. */
const DEADLINE_MS = 60_000;

const PREFERENCES = {
  // No name is looked up, so nothing that a page or the browser does can leave this machine.
  "network.dns.disabled": true,
  "network.proxy.type": 0,
  "dom.ipc.processPrelaunch.enabled": false,
};

/** Puppeteer's page, in a window of its own. */
export interface FirefoxTab extends Page {
  /** Errors in the console, and uncaught exceptions. */
  readonly problems: string[];
}

/** A headless Firefox. Hold it with `await using`. */
export interface Firefox extends AsyncDisposable {
  /** `before` runs in the page before its own scripts, on every load. */
  open(url: string, options?: { before?: string | (() => void) }): Promise<FirefoxTab>;
}

export async function launchFirefox(executablePath: string): Promise<Firefox> {
  const browser = await launch({
    browser: "firefox",
    executablePath,
    extraPrefsFirefox: PREFERENCES,
    // Few pixels, since every frame is painted by the processor.
    defaultViewport: { width: 640, height: 400, deviceScaleFactor: 0.5 },
    timeout: DEADLINE_MS,
    // Puppeteer would take these for itself, and the tests could not be stopped.
    ...{ handleSIGINT: false, handleSIGTERM: false, handleSIGHUP: false },
  });
  return {
    async open(url, { before } = {}) {
      const page = await browser.newPage({ type: "window" }), problems: string[] = [];
      page.setDefaultTimeout(DEADLINE_MS);
      page.on("console", (line) => line.type() === "error" && problems.push(line.text()));
      page.on("pageerror", (error) => problems.push(String(error)));
      if (before) await page.evaluateOnNewDocument(before);
      await page.goto(url);
      return Object.assign(page, { problems });
    },
    [Symbol.asyncDispose]: () => browser.close(),
  };
}
