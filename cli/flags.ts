import { usageError } from "../runtime-shim/cli/usage.ts";
import { targetNames } from "../targets/index.ts";

export interface Flags {
  target?: string[];
  pack?: string;
  plugin?: string;
  check?: boolean;
  force?: boolean;
  strict?: boolean;
  status?: boolean;
  dryRun?: boolean;
  review?: boolean;
  author?: string;
  reviewer?: string;
  from?: string;
  under?: string;
  pick?: string;
  list?: boolean;
  watch?: boolean;
  fix?: boolean;
  format?: "text" | "json" | "sarif" | "github";
  remove?: boolean;
  yes?: boolean;
  input?: string[];
  resume?: string | true;
  isolate?: boolean;
  temporal?: string;
  slots?: string;
  port?: string;
  export?: string;
}

export function targetsOf({ target }: Flags): string[] | undefined {
  const names = target?.flatMap((each) => each.split(","));
  const unknown = names?.find((name) => !targetNames.includes(name));
  if (unknown !== undefined) usageError(`"${unknown}" is not a target. Use one of: ${targetNames.join(", ")}.`);
  return names;
}
