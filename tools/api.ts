// `deno task api`: writes the listing of the public API, which a test holds the code to.
import { listApi, LISTING_FILE } from "./api/listing.ts";

await Deno.writeTextFile(LISTING_FILE, await listApi());
