// Runs batches apart from the main thread, which can then tell that one has hung.
import { type Batch, type Outcomes, runBatch } from "./batch.ts";

export type Reply = { readonly outcomes: Outcomes } | { readonly failure: string };

const scope = globalThis as unknown as Worker;

scope.onmessage = ({ data }: MessageEvent<Batch>) => {
  // The stacks of all the errors that are caught would take half the time.
  const reply = attempt(data, 0);
  scope.postMessage("failure" in reply ? { ...reply, ...attempt(data, 20) } : reply);
};

function attempt(batch: Batch, stackFrames: number): Reply {
  Error.stackTraceLimit = stackFrames;
  try {
    return { outcomes: runBatch(batch) };
  } catch (error) {
    return { failure: (error as Error).stack ?? String(error) };
  }
}
