/** The commands with which a host starts the shim. */
import type { Entry } from "../../compiler/target.ts";
import type { JsonObject } from "../../core/json.ts";
import { ROLEPACK_DIR, SERVER_NAME } from "../../core/names.ts";

export const HOOK_TIMEOUT_SECONDS = 30;
/** Several hosts allow a call whose hook times out, so the loader gives up first. */
const OWN_TIMEOUT_MS = 20_000;
/** In a denial, this stands for the loader's message. */
export const REASON = "<reason>";

/**
 * A hook in ignored settings outlives a switch to a branch from before rolepack. With neither a build nor a config in
 * any folder from `start` upwards, this is no rolepack project, and the hook says nothing.
 */
const exitOutsideProject = (start: string): string =>
  [
    "const tried=g=>{try{return g()}catch{}};",
    "const named=c=>tried(()=>f.readdirSync(c).some(n=>/^[.]?rolepack(rc|[.]config)/.test(n)));",
    "const ours=c=>named(c)||named(p.join(c,'.config'))||tried(()=>require(p.resolve(c,'package.json')).rolepack)",
    "||p.relative(c,p.dirname(c))&&ours(p.dirname(c));",
    `if(Boolean(has('shim.cjs')||has('manifest.json')||ours(${start}))===false)process.exit(0);`,
  ].join("");

/**
 * Runs the shim of the folder `d` within the time, and leaves a `try` for its `catch`. It needs `p` and `f`. A `require`
 * of the shim would be slower, and would fail while the project's package.json is broken, as it is during a merge.
 */
export const RUN_SHIM = [
  `const v=require('vm'),o={exports:Object.create(null)},run=()=>{const s=p.resolve(d,'${ROLEPACK_DIR}/shim.cjs');`,
  "v.compileFunction(f.readFileSync(s,'utf8'),['exports','require','module','__filename','__dirname'])",
  "(o.exports,require,o,s,p.dirname(s));o.exports.main(d,process.argv.slice(1))};",
  `try{v.runInThisContext('run()',{timeout:${OWN_TIMEOUT_MS}})}`,
].join("");

export interface LoaderOptions {
  /** What the host must be told when the shim cannot answer. Without it, the hook only observes. */
  denial?: JsonObject;
  /** An expression for the folder in which the search for the project begins. */
  start?: string;
}

/**
 * A program for `node -e` that finds the shim from wherever the host started, and hands it the arguments.
 * It holds no character that sh, cmd or PowerShell would touch inside double quotes.
 */
function loader({ denial, start = "process.cwd()" }: LoaderOptions): string {
  const repair = `rolepack: [cannot-decide] ${ROLEPACK_DIR}/shim.cjs is missing, broken or stuck. Next: ask the user to run rolepack build --force in their own terminal.`;
  const answer = JSON.stringify(denial)?.replaceAll(`"${REASON}"`, "m").replaceAll('"', "'");
  return [
    "const p=require('path'),f=require('fs');",
    `let d=${start};`,
    `const has=n=>f.existsSync(p.join(d,'${ROLEPACK_DIR}',n));`,
    "while((has('shim.cjs')||has('manifest.json'))===false&&p.relative(d,p.dirname(d)))d=p.dirname(d);",
    RUN_SHIM,
    `catch(e){${exitOutsideProject(start)}const m='${repair}';f.writeSync(2,m);`,
    answer ? `f.writeSync(1,JSON.stringify(${answer}));process.exit(2)}` : "process.exit(1)}",
  ].join("");
}

export function hookCommand(words: string, options: LoaderOptions = {}): string {
  return `node -e "${loader(options)}" hook ${words}`;
}

/**
 * Ends with status 2 after any failure, alike in sh and in PowerShell from 5.1 on, which would otherwise end with 1.
 * `$?` is 0 after a success in sh and true in PowerShell, and `$true+0` is that same number in each.
 */
export const REFUSE_ON_FAILURE = " ; exit $((2*!!($?-($true+0))))";

/** For a host that lets a call through on any status but 2, as when `node` is missing. */
export function failClosedCommand(words: string, denial: JsonObject): string {
  return hookCommand(words, { denial }) + REFUSE_ON_FAILURE;
}

/** Whether a command in a host's settings is, to the letter, one that a build writes. */
export function isOwnCommand(command: unknown): boolean {
  const denials = [undefined, CLAUDE_DENIAL, GEMINI_DENIAL];
  const loaders = denials.flatMap((denial) => [loader({ denial }), loader({ denial, start: CLAUDE_START })]);
  const rest = loaders.reduce((text, each) => text.replace(each, "LOADER"), [command].flat().join(" "));
  return /^node -e (?:"LOADER" hook [a-z-]+|LOADER mcp)$/.test(rest.replace(REFUSE_ON_FAILURE, ""));
}

export const MCP_SERVER = { command: "node", args: ["-e", loader({}), "mcp"] };

/** Claude Code and Copilot read the same file, so they have to want the same entry. */
export const PROJECT_MCP: { path: string; entries: Entry[] } = {
  path: ".mcp.json",
  entries: [{ at: ["mcpServers", SERVER_NAME], value: { type: "stdio", ...MCP_SERVER } }],
};

export const CLAUDE_DENIAL = {
  hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: REASON },
};

export const GEMINI_DENIAL = { decision: "deny", reason: REASON };
export const CLAUDE_START = "process.env.CLAUDE_PROJECT_DIR||process.cwd()";

/** Entries of the shape `{ EVENT: [{ hooks: [HANDLER] }] }`, under the keys `at`. */
export function handlerEntries(at: string[], events: string[], handler: JsonObject, matcher?: string): Entry[] {
  const value = { ...(matcher && { matcher }), hooks: [{ type: "command", ...handler }] };
  return events.map((event) => ({ at: [...at, event], value, item: true }));
}
