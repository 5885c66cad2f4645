import { oneLine, UsageError } from "./errors.ts";

/** PEM, or a key in bare base64, where a path should be. It must not reach a log. */
const KEY = /-----BEGIN|^[A-Za-z\d+/=\s\\]{64,}$/;

/** The text of the file that `flag` names: UTF-8, or UTF-16 with its mark, as PowerShell writes. */
export async function readTextFile(flag: string, file: string | URL): Promise<string> {
  const bytes = await Deno.readFile(file).catch((error) => {
    if (KEY.test(`${file}`) && !(error instanceof Deno.errors.PermissionDenied)) {
      throw new UsageError(
        `Cannot read ${flag}. It looks like a key, so it is not shown. Give a path.`,
      );
    }
    throw new UsageError(`Cannot read ${flag} ${JSON.stringify(file)}: ${causeAndRemedy(error)}`);
  });
  const mark = bytes[0] << 8 | bytes[1];
  return new TextDecoder(mark === 0xfffe ? "utf-16le" : mark === 0xfeff ? "utf-16be" : "utf-8")
    .decode(bytes);
}

function causeAndRemedy(error: unknown): string {
  if (error instanceof Deno.errors.PermissionDenied) {
    return "this user may not. Check its mode, and those of the folders that lead to it.";
  }
  const cause = error instanceof Deno.errors.NotFound ? "there is no such file" : oneLine(error);
  return `${cause}. Check the path.`;
}
