/** Questions for a person. Nothing is asked without a terminal. */
import * as prompts from "@clack/prompts";
import type { Session } from "../runtime-shim/cli/terminal.ts";

export async function confirm(session: Session, shown: string, message: string): Promise<boolean> {
  if (!session.isInteractive()) return false;
  session.out(`${shown}\n`);
  return (await prompts.confirm({ message, initialValue: false })) === true;
}
