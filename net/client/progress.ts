import { clamp } from "./clamp.ts";

/** The part of the way that a State stands for. The rest is the backlog after it. */
const DOWNLOAD_SHARE = 0.9;

/** How far one spell of catching up has come, from 0 to 1. */
export class Progress {
  #hasDownloaded = false;
  #worstBacklogMs = 0;
  #backlogMs = 0;

  /** For a client that has this share of the State that it needs. */
  static ofDownload(share: number): number {
    return DOWNLOAD_SHARE * share;
  }

  /** For one that needs none, or has it. */
  get ofBacklog(): number {
    const shareLeft = this.#worstBacklogMs > 0 ? this.#backlogMs / this.#worstBacklogMs : 1;
    return 1 - clamp(shareLeft, 0, 1) * (this.#hasDownloaded ? 1 - DOWNLOAD_SHARE : 1);
  }

  downloading(): void {
    this.#hasDownloaded = true;
    this.#worstBacklogMs = 0;
  }

  behindBy(backlogMs: number): void {
    this.#backlogMs = backlogMs;
    this.#worstBacklogMs = Math.max(this.#worstBacklogMs, backlogMs);
  }
}
