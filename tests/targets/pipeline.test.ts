/** What every host gets from the one pipeline, tried through the commands that a build registers. */
import { expect, test } from "vitest";
import { codeIn, runHook } from "../support/hooks.ts";
import { builtProject } from "../support/project.ts";

function built(enforce) {
  const config = `pack: ./team\ntargets: [claude-code, codex, gemini-cli, cursor]\nenforce: ${enforce}\n`;
  const project = builtProject("ship", { "rolepack.config.yaml": config });
  const send = (host, payload) => runHook(`node .rolepack/shim.cjs hook ${host}`, payload, project.root);
  const recorded = () =>
    Object.entries(project.has(".rolepack/state/project") ? project.tree(".rolepack/state/project") : {})
      .flatMap(([name, text]) => (name.endsWith(".json") ? JSON.parse(text).events : []))
      .map(({ code, enforced }) => [code, enforced]);
  return { send, recorded };
}

test.each([
  ["block", "too-many-running", true],
  ["warn", "allowed", false],
])("under enforce: %s, a second delegation on Gemini CLI is %s, and recorded", (enforce, answer, enforced) => {
  const { send, recorded } = built(enforce);
  const start = (agent_name) =>
    codeIn(
      send("gemini-cli", {
        hook_event_name: "BeforeTool",
        session_id: "one",
        tool_name: "invoke_agent",
        tool_input: { agent_name, prompt: "Go." },
      }),
    );
  expect([start("planner"), start("builder")]).toEqual(["allowed", answer]);
  expect(recorded()).toEqual([["too-many-running", enforced]]);
});

test.each([
  ["claude-code", { hook_event_name: "PreToolUse", session_id: "one", tool_name: "Write", tool_input: {} }],
  ["codex", { hook_event_name: "PreToolUse", session_id: "one", tool_name: "Bash", tool_input: {} }],
  ["gemini-cli", { hook_event_name: "BeforeTool", session_id: "one", tool_name: "write_file", tool_input: {} }],
  ["cursor", { hook_event_name: "preToolUse", tool_name: "Shell", tool_input: {} }],
])("a call that %s sends without its arguments is recorded, and refused only under enforce: block", (host, payload) => {
  for (const [enforce, answer] of [
    ["block", "cannot-decide"],
    ["warn", "allowed"],
  ]) {
    const { send, recorded } = built(enforce);
    expect(codeIn(send(host, payload))).toBe(answer);
    expect(recorded()).toEqual([["cannot-decide", enforce === "block"]]);
  }
});
