import { bare } from "../../net/lobby/secret.ts";

/** What Kubernetes and Docker's links put in `NAME_PORT`, for a service that has our name. */
const SERVICE_LINK = /^(tcp|udp|sctp):\/\//;

/**
 * The values in a variable: none if it is empty, and if it `repeats`, those between its commas.
 * Docker's env files keep quotes, Windows' leave a CR, and a Kubernetes Secret often ends in a LF.
 */
export function valuesOf(name: string, text: string | undefined, repeats = false): string[] {
  const value = bare(text ?? "");
  if (name.endsWith("_PORT") && SERVICE_LINK.test(value)) return [];
  return (repeats ? value.split(/[,\r\n]/).map(bare) : [value]).filter(Boolean);
}
