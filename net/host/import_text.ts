/** Imports a module that is given as text. `name` is what its stack traces call it. */
export async function importText<M>(text: string, name: string): Promise<M> {
  // A blob's URL is no base for another, and a game may make those of its images as it loads.
  const based = text.replaceAll("import.meta.url", JSON.stringify(`file:///${name}`));
  const blob = new Blob([`${based}\n//# sourceURL=${name}\n`], { type: "text/javascript" });
  const url = URL.createObjectURL(blob);
  try {
    return await import(url);
  } finally {
    URL.revokeObjectURL(url);
  }
}
