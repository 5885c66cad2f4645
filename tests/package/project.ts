// A user's project, in an empty folder outside the checkout.
import { cpSync, existsSync } from "node:fs";
import { outputOf, type Start } from "../docs/play_tutorial.ts";
import { Process, ROOT } from "../support/processes.ts";

export class Project {
  constructor(readonly folder: string) {
    Deno.mkdirSync(folder);
  }

  /** Runs a program to its end, expects success, and gives what it printed. */
  run(program: string, ...args: string[]): Promise<string> {
    return outputOf(new Process(program, args, { cwd: this.folder }));
  }

  /** Starts an installed program as npx does, but with no npm between it and a signal. */
  start(program: string, args: string[], env: Record<string, string> = {}): Process {
    const bin = `${this.folder}/node_modules/.bin`, PATH = `${bin}:${Deno.env.get("PATH")}`;
    return new Process(`${bin}/${program}`, args, { cwd: this.folder, env: { PATH, ...env } });
  }

  tickwire: Start = (command, args) => this.start("tickwire", [command, ...args]);

  write(name: string, text: string): void {
    Deno.writeTextFileSync(`${this.folder}/${name}`, text);
  }
}

/** A repository of the checkout as it is now, uncommitted work included, with nothing built. */
export async function freshClone(folder: string): Promise<Project> {
  const clone = new Project(folder);
  const listed = await clone.run("git", "-C", ROOT, "ls-files", "-coz", "--exclude-standard");
  for (const path of listed.split("\0")) {
    if (path && existsSync(ROOT + path)) cpSync(ROOT + path, `${folder}/${path}`);
  }
  const author = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
  await clone.run("git", "init");
  await clone.run("git", "add", ".");
  await clone.run("git", ...author, "commit", "--no-verify", "--no-gpg-sign", "-m", "Test");
  return clone;
}
