// Runs batches apart from the main thread, which can then tell that one has hung.
import { type Batch, type Outcomes, runBatch } from "./batch.ts";

export type Reply = { readonly outcomes: Outcomes } | { readonly failure: string };

const scope = globalThis as unknown as Worker;

scope.onmessage = ({ data }: MessageEvent<Batch>) => {
  try {
    scope.postMessage({ outcomes: runBatch(data) });
  } catch (error) {
    scope.postMessage({ failure: (error as Error).stack ?? String(error) });
  }
};
