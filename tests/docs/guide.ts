// Reads a page of the manual as its reader would: the files to save, and the commands to type.
import { assert } from "@std/assert";
import { ROOT } from "../support/processes.ts";

export class Guide {
  /** Each block that has a file's name after its language. */
  readonly files: Record<string, string> = {};
  readonly #commands: string[] = [];

  constructor(page: string) {
    const text = Deno.readTextFileSync(`${ROOT}docs/${page}`);
    for (const [, language, name, code] of text.matchAll(/^```(\w+) ?(\S*)\n(.*?)^```$/gms)) {
      if (name) this.files[name] = code;
      else if (language === "sh") this.#commands.push(...code.split("\n"));
    }
  }

  /** The words after `start` in the first command that begins so. */
  argumentsOf(start: string): string[] {
    const command = this.#commands.find((line) => `${line} `.startsWith(`${start} `));
    assert(command, `The guide has no command that starts with ${start}.`);
    return command.slice(start.length).split(" ").filter(Boolean);
  }

  saveFilesIn(folder: string): void {
    for (const [name, code] of Object.entries(this.files)) {
      Deno.writeTextFileSync(`${folder}/${name}`, code);
    }
  }
}
