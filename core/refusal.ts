/** Every refusal has one of these codes. `refusal-codes.ts` says what each means. */
import type { RefusalCode } from "./refusal-codes.ts";

/** A refusal is data. It becomes text only where it meets its reader. */
export interface Refusal {
  code: RefusalCode;
  /** What is wrong, as a full sentence. */
  problem: string;
  /** What to do instead, worded to follow "Next:". */
  next: string;
  /** The gates that caused it, with commas between their names. */
  rule?: string;
  /** It is the engine's answer to a command that was handed over, and the engine has recorded what there is to record. */
  isRecorded?: true;
}

export function refusal(code: RefusalCode, problem: string, next: string): Refusal {
  return { code, problem, next };
}

/** How an agent, or a person at a terminal, is told of a refusal. */
export function wordRefusal({ code, problem, next }: Refusal): string {
  return `rolepack: [${code}] ${problem} Next: ${next}`;
}

/** Carries a refusal out of code that cannot go on, up to the edge that answers the caller. */
class RefusalError extends Error implements Refusal {
  override readonly name = "Refusal";
  readonly code: RefusalCode;
  readonly problem: string;
  readonly next: string;
  readonly rule?: string;

  constructor(refused: Refusal) {
    super(wordRefusal(refused));
    this.code = refused.code;
    this.problem = refused.problem;
    this.next = refused.next;
    this.rule = refused.rule;
  }
}

export function throwRefusal(refused: Refusal): never {
  throw new RefusalError(refused);
}

export function refuse(code: RefusalCode, problem: string, next: string): never {
  return throwRefusal({ code, problem, next });
}

/** It goes by name, because the command line and the shim each bundle their own copy of the class. */
export function isRefusal(error: unknown): error is RefusalError {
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
    ? refusal("disk-unusable", `${problem} (${messageOf(error)}).`, `${next}, then do the same again.`)
    : undefined;
}

/** Whatever went wrong, the caller gets a refusal: the shim never fails open. */
export function asRefusal(error: unknown): Refusal {
  if (isRefusal(error))
    return { ...refusal(error.code, error.problem, error.next), ...(error.rule && { rule: error.rule }) };
  const cause = messageOf(error).split("\n")[0];
  return diskRefusal(error) ?? refusal("cannot-decide", `This call could not be judged (${cause}).`, REPAIR);
}
