/** Questions for a person. Nothing is asked without a terminal. */

import * as prompts from "@clack/prompts";
import type { InitOptions } from "../index.ts";
import { printable, type Session } from "../runtime-shim/cli/terminal.ts";

export async function confirm(session: Session, shown: string, message: string): Promise<boolean> {
  if (!session.isInteractive()) return false;
  session.out(`${printable(shown)}\n`);
  return (await prompts.confirm({ message, initialValue: false })) === true;
}

/** Asks for what no flag has given. Returns undefined if the person cancels. */
export async function askForProject(
  packs: string[],
  targets: readonly string[],
  detected: string[],
  given: InitOptions,
): Promise<InitOptions | undefined> {
  const options = (values: readonly string[]): { value: string }[] => values.map((value) => ({ value }));
  const pack =
    given.pack ??
    (await prompts.select({
      message: "Which team do you want to start from?",
      options: options(packs),
      initialValue: "starter",
    }));
  if (prompts.isCancel(pack)) return undefined;
  const chosen =
    given.targets ??
    (await prompts.multiselect({
      message: "Which hosts do you use? (space selects)",
      options: options(targets),
      initialValues: detected,
    }));
  return prompts.isCancel(chosen) ? undefined : { pack, targets: chosen };
}

/** Returns the chosen line's number, null if the person cancels, or undefined if there is no terminal. */
export async function choose(session: Session, message: string, lines: string[]): Promise<string | null | undefined> {
  if (!session.isInteractive()) return undefined;
  const chosen = await prompts.select({
    message,
    options: lines.map((label, index) => ({ label: printable(label), value: String(index + 1) })),
  });
  return prompts.isCancel(chosen) ? null : chosen;
}
