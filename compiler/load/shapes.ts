/** The files of a pack as they are written, once `schemas.ts` has passed them. */

import type { Json, JsonObject } from "../../core/json.ts";
import type { Fields, Level } from "../../core/policy.ts";
import type { Provider, Trigger } from "../ir.ts";
import type { DAMAGED } from "./validate.ts";

export type Texts = string | string[] | null;
export type Scalar = string | number | boolean;
export type Models = Record<string, Record<string, string>>;

export interface RawConfig {
  pack: string;
  targets: Texts;
  models: Models;
  providers: Record<string, Provider>;
  routes: Record<string, string>;
  timeouts: { step?: string; silence?: string };
  notify: string | string[];
  prefix: string;
  enforce: "block" | "warn";
  lint: Record<string, string | boolean>;
}

export interface RawPack {
  name: string;
  version: string | number;
  description: string;
  lead: string;
  extends: string;
  models: Models;
  profiles: Record<string, { roles?: Texts; levels?: Level | Level[]; keywords?: Texts; default?: boolean }>;
  sections: Texts;
}

export type RawRole = Record<
  "name" | "title" | "description" | "doNotUseWhen" | "source" | "reportsTo" | "model",
  string
> &
  Record<"tools" | "writes" | "commands" | "delegates" | "skills", Texts> & { targets: Record<string, JsonObject> };

export type RawSkill = JsonObject & { name: string; description: string };

export interface RawRule {
  description: string;
  globs: Texts;
}

type StepText =
  | "next"
  | "onFail"
  | "role"
  | "skill"
  | "brief"
  | "model"
  | "reviews"
  | "cwd"
  | "then"
  | "else"
  | "workflow"
  | "approval"
  | "grants"
  | "ask";

export type RawStep = Partial<
  Record<StepText, string> &
    Record<"produces" | "must" | "mustNot" | "files", Texts> &
    Record<"attempts" | "max", number> &
    Record<"advisory" | "idempotent" | typeof DAMAGED, boolean> &
    Record<"if" | "while", string | boolean> & {
      output: Fields;
      run: string | boolean | Scalar[];
      env: Record<string, Scalar>;
      timeout: string | number;
      each: string | Json[];
      do: RawStep;
      parallel: Record<string, RawStep>;
      with: JsonObject;
      choices: Scalar[];
    }
>;

export interface RawWorkflow {
  description: string;
  level: Level;
  input: Fields;
  triggers: Trigger[];
  steps: Record<string, RawStep>;
}

type RawScreen = Partial<Record<"when" | "owner" | "advice", string> & { signals: Texts; severity: number }>;

export interface RawGovernance {
  gates: Record<string, Partial<Record<"commands" | "writes" | "tools", Texts> & Record<typeof DAMAGED, boolean>>>;
  guards: { to?: string; when?: string | boolean; require?: string | boolean; message?: string }[];
  lifecycle: { states?: Texts; edges?: Record<string, Texts> | { from?: Texts; to?: Texts }[] };
  sla: Partial<Record<Level, string>>;
  maxConcurrent: number;
  screens: Record<string, RawScreen> | (RawScreen & { id?: string })[];
  requireTask: boolean | string[];
}
