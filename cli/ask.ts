/** Questions for a person. Nothing is asked without a terminal. */

import * as prompts from "@clack/prompts";
import { detectChecks } from "../compiler/detect-checks.ts";
import { presetsOf } from "../compiler/init.ts";
import { PRESETS } from "../compiler/schema/gate.ts";
import { listFolder } from "../core/disk.ts";
import {
  bundledPacks,
  detectTargets,
  type ImportOptions,
  type ImportResult,
  type InitOptions,
  targetNames,
} from "../index.ts";
import { printable, type Session } from "../runtime-shim/cli/terminal.ts";
import { toolchain } from "../toolchain.ts";

export async function confirm(session: Session, shown: string, message: string): Promise<boolean> {
  if (!session.isInteractive()) return false;
  session.out(`${printable(shown)}\n`);
  return (await prompts.confirm({ message, initialValue: false })) === true;
}

function optionsOf<Value extends string>(values: readonly Value[]): { value: Value; label: string }[] {
  return values.map((value) => ({ value, label: value }));
}

async function askYesOrNo(message: string): Promise<boolean | undefined> {
  const answer = await prompts.confirm({ message: printable(message) });
  return prompts.isCancel(answer) ? undefined : answer;
}

/** Like each function below, it returns undefined if the person cancels. */
async function askWhatToEnforce(
  suggested: string[],
  found: Record<string, string>,
): Promise<Pick<InitOptions, "presets" | "checks"> | undefined> {
  const presets = await prompts.multiselect<string>({
    message: "Which actions should wait for your approval? (space selects)",
    options: optionsOf(PRESETS),
    initialValues: suggested,
    required: false,
  });
  if (prompts.isCancel(presets)) return undefined;
  const commands = Object.values(found).map((command) => `\`${command}\``);
  const isWanted = commands.length > 0 && (await askYesOrNo(`Check every change with ${commands.join(" and ")}?`));
  if (isWanted === undefined) return undefined;
  return { presets: PRESETS.filter((name) => presets.includes(name)), checks: isWanted ? found : {} };
}

export function askForOwnSetUp(count: number): Promise<boolean | undefined> {
  return askYesOrNo(`Start from the project's own agents, skills, rules and commands (${count} found)?`);
}

/** Asks for what no flag has given. */
export async function askForProject(cwd: string, given: InitOptions): Promise<InitOptions | undefined> {
  const packs = bundledPacks();
  const pack =
    given.pack ??
    (await prompts.select({
      message: "Which team do you want to start from?",
      options: optionsOf(packs),
      initialValue: "starter",
    }));
  if (prompts.isCancel(pack)) return undefined;
  const targets =
    given.targets ??
    (await prompts.multiselect({
      message: "Which hosts do you use? (space selects)",
      options: optionsOf(targetNames),
      initialValues: detectTargets(cwd),
    }));
  if (prompts.isCancel(targets)) return undefined;
  // An empty folder has nothing to protect or check yet.
  if (listFolder(cwd).length === 0 || !packs.includes(pack)) return { pack, targets };
  const enforced = await askWhatToEnforce(presetsOf(toolchain, pack), detectChecks(cwd));
  return enforced && { pack, targets, ...enforced };
}

export async function askForImport({
  isNew,
  presets,
  checks,
  review,
}: ImportResult): Promise<ImportOptions | undefined> {
  const enforced = isNew ? await askWhatToEnforce(presets, checks) : {};
  if (!enforced || !review || review.isAdded) return enforced;
  const { author = "a new builder", reviewer = "a new reviewer" } = review;
  const isWanted = await askYesOrNo(`Add a workflow in which ${author} makes a change and ${reviewer} reviews it?`);
  return isWanted === undefined ? undefined : { ...enforced, review: isWanted ? {} : undefined };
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
