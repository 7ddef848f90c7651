/** Every refusal has one of these codes. `refusal-codes.ts` says what each means. */
import type { RefusalCode } from "./refusal-codes.ts";

export class Refusal extends Error {
  override readonly name = "Refusal";
  readonly code: RefusalCode;

  constructor(code: RefusalCode, problem: string, next: string) {
    super(`rolepack: [${code}] ${problem} Next: ${next}`);
    this.code = code;
  }
}

export function refuse(code: RefusalCode, problem: string, next: string): never {
  throw new Refusal(code, problem, next);
}

/** By name, because each on-demand part of the shim bundles its own copy of the class. */
export function isRefusal(error: unknown): error is Refusal {
  return error instanceof Error && error.name === "Refusal";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export const REPAIR = "ask the user to run `rolepack build --force` in their own terminal.";

const FULL = ["The disk is full", "free some space"];
const CLOSED = ["A folder or file is read-only, or not yours", "change its permissions, or work in a copy"];
const DISK_TROUBLES: Record<string, string[]> = { ENOSPC: FULL, EDQUOT: FULL, EROFS: CLOSED, EACCES: CLOSED };

export function diskRefusal(error: unknown): Refusal | undefined {
  const [problem, next] = DISK_TROUBLES[(error as NodeJS.ErrnoException | undefined)?.code ?? ""] ?? [];
  return problem
    ? new Refusal("disk-unusable", `${problem} (${messageOf(error)}).`, `${next}, then do the same again.`)
    : undefined;
}

/** Whatever went wrong, the caller gets a refusal: the shim never fails open. */
export function asRefusal(error: unknown): Refusal {
  if (isRefusal(error)) return error;
  const cause = messageOf(error).split("\n")[0];
  return diskRefusal(error) ?? new Refusal("cannot-decide", `This call could not be judged (${cause}).`, REPAIR);
}
