/** How a gated action, and the gates that stop it, are put into words. */
import { describeTool } from "../../core/action.ts";
import { redact, redactCommand } from "../../core/redact.ts";
import { type Refusal, refusal } from "../../core/refusal.ts";
import type { Effects } from "./effects.ts";
import type { GateMatch } from "./gates.ts";
import { nameOfPlace } from "./paths.ts";

const RUNS_INPUT =
  /^(?:\w{0,2}sh|eval|source|\.|xargs|python.*|node|perl|ruby|psql|mysql|mariadb|sqlite3|mongosh|redis-cli)$/;
const INPUT_SHOWN = 300;

/** The gates' own words on why, each after a space. */
export function reasonsOf(gates: GateMatch[]): string {
  return [...new Set(gates.flatMap(({ rule }) => rule.message ?? []))].map((message) => ` ${message}`).join("");
}

/** The refusal of an action that no approval can let through, if one of these gates denies it. */
export function denialBy(gates: GateMatch[], effects: Effects): Refusal | undefined {
  const gate = gates.find(({ decision }) => decision === "deny");
  if (!gate) return undefined;
  const { instead, when } = gate.rule;
  const problem = `The gate ${gate.name} lets no agent ${describeGated(effects)}${when ? ` while \`${when}\`` : ""}.${reasonsOf([gate])}`;
  const next =
    instead ??
    (when
      ? "see to what the condition asks for, then give this command by itself"
      : "go on without it, and tell the user");
  return { ...refusal("gate-denied", problem, `${next}. Nobody can approve a denial.`), rule: gate.name };
}

/**
 * A here-document is a file's content, and is left out. One is kept if it may be run as a script, or if its text also
 * stands elsewhere in the command, since the human must see all that they approve.
 */
function withoutDocuments(command: string, shell: Effects["shell"]): string {
  const mayRunInput = shell?.calls.some(({ program }) => RUNS_INPUT.test(program));
  const bodies = mayRunInput ? [] : (shell?.documents ?? []);
  return bodies.reduce((text, body) => {
    const pieces = text.split(`\n${body}`);
    return body && pieces.length === 2 ? pieces.join("\n[…]\n") : text;
  }, command);
}

/** What the human is shown and the journal keeps: no file contents, and no credentials. */
export function describeGated({ action, places, shell }: Effects): string {
  if (action.kind === "shell")
    return `run \`${redactCommand(withoutDocuments(action.command, shell))}\`${action.powershell ? " in PowerShell" : ""}`;
  if (action.kind === "read") return `${action.search ? "search" : "read"} ${action.paths?.join(", ") ?? "files"}`;
  if (action.kind === "write") return `write ${[...new Set(places.map(nameOfPlace))].join(", ")}`;
  const input = "input" in action && action.input !== null && typeof action.input === "object" ? action.input : {};
  const fields = Object.entries(input).map(([name, value]) => {
    const text = JSON.stringify(value) ?? "";
    return `${name}=${text.length > INPUT_SHOWN || text.includes("\\n") ? `[${text.length} characters]` : text}`;
  });
  return redact(["use", describeTool(action), ...fields].join(" "));
}
