export function sha256(data: string | Uint8Array): string {
  // It is loaded here so that a call which hashes nothing does not pay for starting the crypto module.
  return process.getBuiltinModule("node:crypto").hash("sha256", data);
}

export function randomToken(): string {
  return process.getBuiltinModule("node:crypto").randomBytes(8).toString("hex");
}

/** The same for equal values, whatever the order of their keys. */
export function canonicalJson(value: unknown): string {
  const sortKeys = (_key: string, inner: unknown): unknown =>
    inner !== null && typeof inner === "object" && !Array.isArray(inner)
      ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1)))
      : inner;
  return JSON.stringify(value ?? null, sortKeys);
}

export function digest(value: unknown): string {
  return sha256(canonicalJson(value));
}
