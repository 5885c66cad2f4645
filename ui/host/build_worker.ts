// Packs and unpacks builds, which hold megabytes of a page's files.
import { oneLine } from "../../net/host/errors.ts";
import { importText } from "../../net/host/import_text.ts";
import type { Build } from "../../net/record/build.ts";
import { type BuildHeader, checkBuild, packBuild } from "./build_file.ts";
import { mediaTypeOf } from "./page_folder.ts";
import { type Resource, resource, SCRIPT_TYPE } from "./resource.ts";

/** A build, ready to be served. */
export interface UnpackedBuild extends Omit<BuildHeader, "files"> {
  readonly script: Resource;
  readonly files: ReadonlyMap<string, Resource>;
}

const jobs = {
  /** Rejects if the build does not load away from the game's folder. */
  async pack(header: BuildHeader, script: string): Promise<Build> {
    const build = await packBuild(header, script);
    await importText(script, `${build.hash}.js`).catch((error) => {
      const cause = oneLine(error);
      throw new Error(`the rules do not load by themselves (${cause}). Import all that they need.`);
    });
    return build;
  },

  /** Rejects as `checkBuild` does. */
  async unpack(hash: string, bytes: Uint8Array, place: string): Promise<UnpackedBuild> {
    const header = await checkBuild(hash, bytes, place), files = new Map<string, Resource>();
    for (const [path, content] of header.files) {
      const mediaType = mediaTypeOf(path);
      if (mediaType) files.set(path, await resource(content, mediaType));
    }
    return { ...header, files, script: await resource(new Uint8Array(bytes), SCRIPT_TYPE) };
  },
};

/** What this worker can be asked, once. */
export type BuildJobs = typeof jobs;

const port = self as unknown as Pick<Worker, "onmessage" | "postMessage">;
port.onmessage = async (
  { data: [job, ...args] }: MessageEvent<[keyof BuildJobs, ...unknown[]]>,
) => {
  try {
    port.postMessage({ value: await Reflect.apply(jobs[job], jobs, args) });
  } catch (error) {
    port.postMessage({ problem: oneLine(error) });
  }
};
