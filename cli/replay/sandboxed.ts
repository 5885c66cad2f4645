// The process in which a build runs. It has no permissions, and answers each line of its input with
// one of output.
import { Buffer } from "node:buffer";
import process from "node:process";
import { createInterface } from "node:readline";
import { importText } from "../../net/host/import_text.ts";
import { messageOf, ReplayError } from "../../net/record/error.ts";
import { examine, type Examiner } from "../../net/record/examiner.ts";
import type { BuildModule } from "../../ui/host/build_file.ts";

/** The first question is `open`, and the rest are an examiner's methods. */
export type Question =
  | { readonly method: "open"; readonly args: [name: string, script: string, base64File: string] }
  | { readonly method: keyof Examiner; readonly args: unknown[] };

const answer = console.log;
// What a game prints would pass for an answer.
for (const name of Object.keys(console)) Object.assign(console, { [name]: () => {} });

let examiner: Examiner;
for await (const line of createInterface({ input: process.stdin })) {
  try {
    answer("%s", JSON.stringify({ value: await ask(JSON.parse(line)) }));
  } catch (error) {
    const cause = error instanceof ReplayError ? "" : "The replay's build failed: ";
    answer("%s", JSON.stringify({ error: cause + messageOf(error) }));
  }
}

async function ask({ method, args }: Question): Promise<unknown> {
  if (method !== "open") return await Reflect.apply(examiner[method], examiner, args);
  const [name, script, file] = args, { replayer } = await importText<BuildModule>(script, name);
  examiner = examine(replayer, new Uint8Array(Buffer.from(file, "base64")));
}
