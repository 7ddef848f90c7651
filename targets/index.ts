/** The registry: one line for each host. The first is the default. */
import type { Target } from "../compiler/target.ts";
import { claudeCode } from "./claude-code/target.ts";
import { cursor } from "./cursor/target.ts";
import type { Driver } from "./driver.ts";
import { functionCalling } from "./function-calling/target.ts";
import { openclaw } from "./openclaw/target.ts";

export type Host = Target & { driver?: Driver };

export const TARGETS: Host[] = [claudeCode, cursor, openclaw, functionCalling];
