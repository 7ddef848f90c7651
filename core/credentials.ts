/** Tells a variable that holds a credential from one that holds a setting. */

const SECRET_NAME =
  /(?:token|secret|passw(?:or)?d|passphrase|credentials?|authorization|cookie|apikey|(?:^|[^a-z])(?:key|pat|pass|pwd|auth|dsn|sig))s?(?:$|[^a-z])/i;
/** These say where a secret is or how it is used, as in `TOKEN_FILE`. */
const ABOUT_A_SECRET = /(?:^|[_-])(?:file|path|dir|url|uri|endpoint|mode|type|method|name|header|max|limit)(?:$|[_-])/i;
const SHORTEST_CREDENTIAL = 16;

export function isSecretName(name: string): boolean {
  const words = name.replace(/(?<=[a-z])(?=[A-Z])/g, "_");
  return SECRET_NAME.test(words) && !ABOUT_A_SECRET.test(words);
}

/** The password in an address, or a value under a secret's name. A short one such as `postgres` is none, nor is a path. */
export function credentialIn(name: string, value = ""): string | undefined {
  const isNamedSo = name !== "PWD" && isSecretName(name);
  const credential = /:\/\/[^\s/:@]*:([^\s/@]+)@/.exec(value)?.[1] ?? (isNamedSo ? value.trim() : "");
  return credential.length >= SHORTEST_CREDENTIAL && !/^[~.]*\/[\w./-]+$/.test(credential) ? credential : undefined;
}
