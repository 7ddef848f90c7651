/** What a build hands to the shim as `.rolepack/policy.json`: the pack without its prose. */
import type { Gate } from "./gates.ts";
import type { JsonObject } from "./json.ts";
import type { Programs } from "./program.ts";
import { isExclusion, matchesList } from "./wildcards.ts";

export const POLICY_FORMAT = 2;

/** Field name to JSON Schema. A field is required unless its schema has a `default`. */
export type Fields = Record<string, JsonObject>;
export type Level = 1 | 2 | 3 | 4;
export type Mode = "native-tree" | "lead-flat" | "sequential-handoff" | "structural-only";

export interface RolePolicy {
  /** A role with no list has every tool. */
  tools?: string[];
  writes?: string[];
  commands?: string[];
  delegates: string[];
  model?: string;
}

interface StepBase {
  id: string;
  attempts: number;
  next?: string;
  onFail?: string;
}

export interface WorkStep extends StepBase {
  kind: "work";
  role: string;
  brief: string;
  produces: string[];
  output: Fields;
  must: string[];
  mustNot: string[];
  skill?: string;
  model?: string;
  reviews?: string;
  advisory?: boolean;
}

export interface RunStep extends StepBase {
  kind: "run";
  command: string | string[];
  env: Record<string, string>;
  output: Fields;
  cwd?: string;
  timeoutMs: number;
  idempotent: boolean;
  /** Set for a `check` step: the declared checks that its command runs. With none, the step is skipped. */
  checks?: string[];
  /** The step passes only if its command fails, as a new test must before the code is written. */
  expect?: "failure";
}

export interface BranchStep extends StepBase {
  kind: "if";
  condition: string;
  whenTrue?: string;
  whenFalse?: string;
}

export interface EachStep extends StepBase {
  kind: "each";
  items: string;
  body: Step;
}

export interface WhileStep extends StepBase {
  kind: "while";
  condition: string;
  max: number;
  body: Step;
}

export interface ParallelStep extends StepBase {
  kind: "parallel";
  children: Step[];
}

export interface NestedStep extends StepBase {
  kind: "workflow";
  workflow: string;
  with: JsonObject;
}

export interface ApprovalStep extends StepBase {
  kind: "approval";
  question: string;
  files: string[];
  grants?: string;
}

export interface AskStep extends StepBase {
  kind: "ask";
  question: string;
  choices: string[];
}

export type Step =
  WorkStep | RunStep | BranchStep | EachStep | WhileStep | ParallelStep | NestedStep | ApprovalStep | AskStep;

export interface Workflow {
  name: string;
  description: string;
  level: Level;
  input: Fields;
  /** With `head`, the task's change starts at the last commit, and so includes what was changed before it opened. */
  since?: "head";
  steps: Step[];
}

export interface Guard {
  to: string;
  when?: string;
  require: string;
  message: string;
}

export interface Profile {
  name: string;
  /** With no list, this holds for every role. */
  roles?: string[];
  levels: Level[];
  keywords: string[];
  default: boolean;
}

export interface Screen {
  /** Phrases, in which `(a|b)` is a choice `*` a few words, and ` & ` joins parts of one sentence. */
  signals: string[];
  /** CEL over the `facts` that the caller gives. */
  when?: string;
  /** Put to the caller when neither the signals nor `when` match. */
  question?: string;
  severity: number;
  owner?: string;
  advice: string;
}

export interface Governance {
  screens: Record<string, Screen>;
  gates: Record<string, Gate>;
  /** What the packs add to the table of programs. */
  programs: Programs;
  guards: Guard[];
  /** The pack's own edges, on top of the built-in lifecycle. */
  edges: Record<string, string[]>;
  slaMs: Partial<Record<Level, number>>;
  /** The most tokens, input and output together. */
  budget?: { step?: number; task?: number };
  maxConcurrent?: number;
  requireTask: boolean | string[];
}

export interface HostPolicy {
  mode: Mode;
  /** Files that switch this host's hooks, wherever they are found. One that ends in a slash is a folder in the user's home. */
  hookSettings: string[];
  /** Where its agents keep plans and memories: from `~`, from a `$VARIABLE` or in the project, with `*` for any text. */
  notes?: string[];
  /** Programs that start this host, through which an agent could type as the human. */
  programs: string[];
  /** What starts a chat command, if the host has commands that only a human can trigger. */
  chat?: string;
  /** The host distrusts a command that came in a tool's result, so a `run` step's line is told by the hook alone. */
  linesByHook?: true;
  /** Its hook learns how a command ended, so a `run` step's command is run as written, with no marker after it. */
  reportsExit?: true;
  /** Its hook reads a child's final report and can send the child back, so the report can hand a step in. */
  readsReports?: true;
  /** It runs commands in the user's own shell, which may be PowerShell. */
  usesLoginShell?: true;
  /** The file from which it starts rolepack's MCP server. A chat command opens no task without it. */
  serverSettings?: string;
  /** Started in a subfolder, it reads hooks only from `settings`. `variable` holds the folder where it started. */
  subfolders?: { settings: string; variable: string };
  /** The key in an MCP request's `_meta` under which the host passes on its id for the call. */
  mcpCallKey?: string;
}

export interface Policy extends Governance {
  format: typeof POLICY_FORMAT;
  pack: { name: string; version: string };
  lead: string;
  prefix: string;
  enforce: "block" | "warn";
  /** The project's own commands, by name. */
  checks: Record<string, string>;
  /** The MCP tools that count as `read`. */
  readOnlyTools: string[];
  roles: Record<string, RolePolicy>;
  skills: string[];
  workflows: Record<string, Workflow>;
  profiles: Profile[];
  /** Category, then target, to model. */
  models: Record<string, Record<string, string>>;
  hosts: Record<string, HostPolicy>;
  /** The variables by which a shell is known to belong to an agent. */
  agentMarkers: string[];
  /** The config file and the pack's folders, relative to the project. */
  sources: string[];
  /** The pack's own folder, if it is the project's to change. */
  packFolder?: string;
  /** The shim as a word of a command line, if it is not the project's own. It is set when a plugin's policy is read. */
  shim?: string;
  /** What stands before a skill's name, if that is not `prefix`. It is set at the same time. */
  skillPrefix?: string;
}

export function hasTool(role: Pick<RolePolicy, "tools">, tool: string): boolean {
  return !role.tools || matchesList(role.tools, (entry) => entry === tool || entry === "*");
}

export function isReadOnly(role: Pick<RolePolicy, "tools">): boolean {
  return role.tools?.every((tool) => tool === "read" || tool === "web" || isExclusion(tool)) ?? false;
}

/** What `reviews` names to have the task's whole change reviewed. A step of that id takes precedence. */
export const WHOLE_CHANGE = "changes";

/** Whether this is a `check` step for which the project declares no check. */
export function isEmptyCheck(step: Step): boolean {
  return step.kind === "run" && step.checks?.length === 0;
}

/** The given steps and all that are written inside them. */
export function flattenSteps(steps: Step[]): Step[] {
  return steps.flatMap((step) => {
    if (step.kind === "parallel") return [step, ...flattenSteps(step.children)];
    return "body" in step ? [step, ...flattenSteps([step.body])] : [step];
  });
}

/** How often a step may be entered, unless it says otherwise. */
export const DEFAULT_ATTEMPTS = 3;

/** The settings files that control the hosts' hooks. An entry that ends in a slash is a folder in the user's home. */
export function hookSettings({ hosts }: Policy): string[] {
  return [...new Set(Object.values(hosts).flatMap((host) => host.hookSettings))];
}

export function hookSettingsFiles(policy: Policy): string[] {
  return hookSettings(policy).filter((path) => !path.endsWith("/"));
}
