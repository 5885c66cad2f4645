/** JSON that is not what its reader needs. The message names the field, and never its value. */
export class ShapeError extends Error {}

/** Reads the fields of untrusted JSON. Unknown fields are ignored, so that a newer peer may add some. */
export class JsonObject {
  readonly #fields: Record<string, unknown>;

  /** `what` names the value in an error. */
  constructor(value: unknown, what: string) {
    if (typeof value !== "object" || value === null || Array.isArray(value)) {
      throw new ShapeError(`${what} must be an object`);
    }
    this.#fields = value as Record<string, unknown>;
  }

  static parse(text: string): JsonObject {
    let value;
    try {
      value = JSON.parse(text);
    } catch {
      throw new ShapeError("it is not JSON");
    }
    return new JsonObject(value, "it");
  }

  /** This object, if it has the field: `body.ifHas("name")?.text("name", 32)`. */
  ifHas(name: string): this | undefined {
    return this.#fields[name] === undefined || this.#fields[name] === null ? undefined : this;
  }

  is(name: string, value: string): boolean {
    return this.#fields[name] === value;
  }

  object(name: string): JsonObject {
    return new JsonObject(this.#fields[name], name);
  }

  /** A field of any kind, unchecked. */
  value(name: string): unknown {
    return this.#fields[name];
  }

  objects(name: string, maxLength = Infinity): JsonObject[] {
    const fits = (value: unknown) => Array.isArray(value) && value.length <= maxLength;
    const described = maxLength === Infinity ? "a list" : `a list of up to ${maxLength}`;
    return this.#read<unknown[]>(name, described, fits)
      .map((item) => new JsonObject(item, `each of ${name}`));
  }

  flag(name: string): boolean {
    return this.#read(name, "true or false", (value) => typeof value === "boolean");
  }

  integer(name: string, min: number, max: number): number {
    const fits = (value: unknown) => isWholeIn(value, min, max);
    return this.#read(name, `a whole number from ${min} to ${max}`, fits);
  }

  integers(name: string, min: number, max: number): number[] {
    const fits = (value: unknown) =>
      Array.isArray(value) && value.every((item) => isWholeIn(item, min, max));
    return this.#read(name, `a list of whole numbers from ${min} to ${max}`, fits);
  }

  text(name: string, maxLength: number): string {
    const fits = (value: unknown) => typeof value === "string" && value.length <= maxLength;
    return this.#read(name, `text of up to ${maxLength} characters`, fits);
  }

  matching(name: string, pattern: RegExp, described: string): string {
    return this.#read(name, described, (value) => matches(value, pattern));
  }

  list(name: string, pattern: RegExp, described: string): string[] {
    const fits = (value: unknown) =>
      Array.isArray(value) && value.every((item) => matches(item, pattern));
    return this.#read(name, `a list of ${described}`, fits);
  }

  /** An object that holds only numbers, text and booleans. */
  scalars(name: string): Record<string, number | string | boolean> {
    const values = Object.values(this.object(name).#fields);
    const fits = () => values.every((value) => /^(number|string|boolean)$/.test(typeof value));
    return this.#read(name, "made of numbers, text and booleans", fits);
  }

  #read<T>(name: string, described: string, fits: (value: unknown) => boolean): T {
    if (!fits(this.#fields[name])) throw new ShapeError(`${name} must be ${described}`);
    return this.#fields[name] as T;
  }
}

function isWholeIn(value: unknown, min: number, max: number): boolean {
  return Number.isInteger(value) && +value! >= min && +value! <= max;
}

function matches(value: unknown, pattern: RegExp): boolean {
  return typeof value === "string" && pattern.test(value);
}
