// What every command uses for its flags, its help and its exit status.
export { onStopSignal, runCommand } from "./command.ts";
export * as flag from "./flag.ts";
export { type CommandSpec, type FlagValues, parseCall } from "./parse.ts";
// A command sets its exit status by throwing these. They live below, since the host throws them too.
export { oneLine, RunError, UsageError } from "../../net/host/errors.ts";
