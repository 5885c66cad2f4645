// All that mod.ts and testing.ts take from a library. It is named in full, and not through
// deno.json, so that another Deno project can import those two by path or URL with no import map.
export { chacha20, chacha20poly1305 } from "npm:@noble/ciphers@^2.5.0/chacha.js";
export { bytesToHex, hexToBytes } from "npm:@noble/ciphers@^2.5.0/utils.js";
