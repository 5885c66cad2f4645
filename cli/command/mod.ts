// What every command uses for its flags, its help and its exit status.
export { type Address, formatAddress, parseAddress } from "../../net/host/address.ts";
export { onStopSignal, runCommand } from "./command.ts";
export { oneLine, RunError, UsageError } from "../../net/host/errors.ts";
export * as flag from "./flag.ts";
export { type CommandSpec, type FlagValues, parseCall } from "./parse.ts";
