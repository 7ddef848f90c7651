/** A wrong command line. It is known by its code and not by a class, since a part of the program may be bundled apart. */
export const USAGE = "usage";

export function usageError(message: string): never {
  throw Object.assign(new Error(message), { code: USAGE });
}
