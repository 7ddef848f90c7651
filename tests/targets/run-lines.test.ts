import { describe, expect, test } from "vitest";
import { readMarker } from "../../runtime-shim/kernel/views/run-line.ts";
import { adapter as claude } from "../../targets/claude-code/hook.ts";
import { adapter as copilot } from "../../targets/copilot/hook.ts";
import { adapter as gemini } from "../../targets/gemini-cli/hook.ts";
import { running } from "../support/team.ts";

describe("on a host that reports the exit status", () => {
  test.each([
    [{ run: "npm test" }, "npm test"],
    [{ run: 'npm test -- --grep "a b" && npm run lint' }, 'npm test -- --grep "a b" && npm run lint'],
    [{ run: ["pytest", "-k", "a b"] }, "pytest -k 'a b'"],
    [{ run: "make ship", env: { TAG: "$(id)" } }, "TAG='$(id)' make ship"],
    [{ run: "cd api && make" }, "sh -c 'cd api && make'"],
  ])("%j is run as %s", (step, line) => {
    expect(running({ step }).lead.line).toBe(line);
  });

  test("a command that only reads is still the step", () => {
    const { team, lead } = running({ step: { run: "git diff --quiet" } });
    lead.runLine(0);
    expect(team.task.state).toBe("completed");
  });

  test("in another folder the bare command does not count, and the refusal gives a line that does", () => {
    const { team } = running({ step: { run: "ls rolepack.config.yaml" } });
    const lead = team.main("one", team.path("team"));
    const { code, message } = lead.judge({ kind: "shell", command: "ls rolepack.config.yaml" });
    expect([code, message.includes(lead.line)]).toEqual(["step-is-command", true]);
    lead.runLineForReal();
    expect(team.task.state).toBe("completed");
  });

  test("another role's run of the same command does not end the step", () => {
    const { team, lead } = running({ both: { parallel: { work: { role: "writer" }, test: { run: "make" } } } });
    const writer = lead.start("writer", "work");
    lead.judge({ kind: "shell", command: "make" });
    const result = {
      kind: "tool-result",
      tool: { name: "shell", input: { kind: "shell", command: "make" } },
      exitCode: 0,
    };
    writer.send(result);
    expect(team.phases.test).toBe("running");
    lead.send(result);
    expect(team.phases.test).toBe("done");
  });

  test("two steps with one command each need their own run", () => {
    const { team, lead } = running({ both: { parallel: { a: { run: "make" }, b: { run: "make" } } } });
    const calls = [1, 2].map(() => lead.judge({ kind: "shell", command: "make" }));
    lead.finish(calls[1].id, { exitCode: 0 });
    expect(team.phases).toMatchObject({ a: "running", b: "done" });
  });
});

test("on a host that does not, only the line's own marker passes the step", () => {
  const { team, lead } = running({ step: { run: "make", idempotent: true } });
  delete lead.context.project.policy.hosts["claude-code"].reportsExit;
  team.edit(".rolepack/policy.json", '"reportsExit": true', '"reportsExit": false');
  const { line } = lead;
  expect(line).toMatch(/^\(cd .* && make\) 2>&1; echo "rolepack-exit:\w+:\$\?"$/);
  expect(lead.mayRun("make")).toBe("step-is-command");
  lead.runLine(0, "rolepack-exit:0000:0\n");
  expect(team.phases.step).toBe("ready");
  lead.runLine(undefined, `${/rolepack-exit:\w+:/.exec(line)}0\n`);
  expect(team.phases.step).toBe("done");
});

test.each([
  ["True 3", 0],
  ["False 3", 3],
  ["False ", 127],
])("PowerShell's %j after the marker is the status %i", (printed, status) => {
  expect(readMarker({ entry: { marker: "m" } }, `rolepack-exit:m:${printed}\n`).exitCode).toBe(status);
});

const statusIn = (adapter, payload, argument) => adapter.decode(payload, { root: "/", argument }).event.exitCode;

test.each([
  [{ tool_response: { stdout: "Exit code 1" } }, 0],
  [{ error: "Exit code 3\nExit code 0" }, 3],
  [{ tool_response: { exitMeaning: "no_match" } }, 1],
  [{ tool_response: { backgroundTaskId: "b1" } }, undefined],
  [{ tool_response: { interrupted: true } }, undefined],
  [{ error: "Exit code 130", is_interrupt: true }, undefined],
  [{ error: "The tool failed." }, undefined],
])("Claude Code's result %j is the status %s", (result, status) => {
  expect(statusIn(claude, { hook_event_name: "PostToolUse", tool_name: "Bash", ...result })).toBe(status);
});

test.each([
  ["Output: ok\nProcess Group PGID: 7", 0],
  ["Output: a\nExit Code: 0\nExit Code: 3\nProcess Group PGID: 7", 3],
  ["Output: a\nProcess Group PGID: 1\nExit Code: 2\nBackground PIDs: 9\nProcess Group PGID: 7", 2],
  ["Output: (empty)\nSignal: 9\nProcess Group PGID: 7", undefined],
  ["Command was cancelled. Output: a\nProcess Group PGID: 7", undefined],
  ["Command moved to background (PID: 7).", undefined],
])("Gemini CLI's result %j is the status %s", (text, status) => {
  const llmContent = `<untrusted_context>\n${text}\n</untrusted_context>`;
  expect(statusIn(gemini, { hook_event_name: "AfterTool", tool_response: { llmContent } })).toBe(status);
});

test.each([
  ["ok\n<shellId: 1 completed with exit code 0>", 0],
  ["<shellId: 1 completed with exit code 0>\n<shellId: 1 completed with exit code 3>", 3],
  ["<shellId: 1 completed with exit code 0>\n<command with shellId: 1 is still running>", undefined],
])("Copilot's result %j is the status %s", (textResultForLlm, status) => {
  expect(statusIn(copilot, { toolName: "bash", toolResult: { textResultForLlm } }, "postToolUse")).toBe(status);
});
