import { ReplayError } from "../../net/record/error.ts";
import type { BuildJobs } from "./build_worker.ts";

type Outcome<J extends keyof BuildJobs> = Awaited<ReturnType<BuildJobs[J]>>;

/** The last job. They take turns, since strangers can ask for builds. */
let last: Promise<unknown> = Promise.resolve();

/** Does a job on a thread that then ends, so that no tick waits. Rejects with a `ReplayError`. */
export function offThread<J extends keyof BuildJobs>(
  job: J,
  ...args: Parameters<BuildJobs[J]>
): Promise<Outcome<J>> {
  const done = last.then((): Promise<Outcome<J>> => {
    const worker = new Worker(new URL("./build_worker.ts", import.meta.url), { type: "module" });
    const { promise, resolve, reject } = Promise.withResolvers<Outcome<J>>();
    worker.onmessage = ({ data }) =>
      "value" in data ? resolve(data.value) : reject(new ReplayError(data.problem));
    worker.onerror = (event) => {
      event.preventDefault();
      reject(new ReplayError(event.message));
    };
    worker.postMessage([job, ...args]);
    return promise.finally(() => worker.terminate());
  });
  last = done.catch(() => {});
  return done;
}
