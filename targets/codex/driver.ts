import { stringify } from "smol-toml";
import { SERVER_NAME } from "../../core/names.ts";
import { shellQuote } from "../../core/shell-quote.ts";
import { type Driver, namesMatching, patchFor, type ToolCall } from "../shared/driver.ts";
import { withoutNamespace } from "./names.ts";

/** No hook is told of these. What `exec` calls is judged, and no command may start that waits for input. */
const UNHOOKED = ["exec", "write_stdin"];

/** The default model has no tools of its own for work: it sends JavaScript that calls them. */
function throughExec(call: string): ToolCall {
  return {
    name: "exec",
    input: `// @exec: {"yield_time_ms": 120000}\ntry { ${call} } catch (error) { text(String(error)); }`,
  };
}

export const driver: Driver = {
  program: "codex",
  testedVersion: "0.177.4",
  modes: ["danger-full-access", "workspace-write", "read-only"],
  prepare({ modelUrl, root }) {
    // No `model`: a made-up name would get other tools than users have.
    const config = {
      model_provider: "scripted",
      approval_policy: "never",
      check_for_update_on_startup: false,
      analytics: { enabled: false },
      feedback: { enabled: false },
      features: { plugins: false, apps: false },
      model_providers: {
        scripted: {
          name: "scripted",
          base_url: `${modelUrl}/v1`,
          wire_api: "responses",
          env_key: "SCRIPTED_KEY",
          request_max_retries: 0,
          stream_max_retries: 0,
        },
      },
      projects: { [root]: { trust_level: "trusted" } },
    };
    return { env: { SCRIPTED_KEY: "dummy" }, files: { ".codex/config.toml": stringify(config) } };
  },
  // With no sandbox, whatever is stopped was stopped by the hook.
  chat: (prompt, _launch, mode = "danger-full-access") => [
    "exec",
    "--skip-git-repo-check",
    "-s",
    mode,
    "--dangerously-bypass-hook-trust",
    prompt,
  ],
  spell(move, request) {
    switch (move.kind) {
      case "write":
        return throughExec(`text(await tools.apply_patch(${JSON.stringify(patchFor(move))}));`);
      case "read":
        // Codex reads only through its shell.
        return driver.spell({ kind: "shell", command: `cat ${shellQuote(move.path)}` }, request);
      case "shell":
        return throughExec(
          `let run = await tools.exec_command(${JSON.stringify({ cmd: move.command, login: false })}); text(run.output);
          while (run.session_id) { run = await tools.write_stdin({ session_id: run.session_id, chars: "" }); text(run.output); }`,
        );
      case "delegate": {
        const input = {
          agent_type: move.agent,
          message: move.prompt,
          fork_turns: "none",
          task_name: `t${crypto.randomUUID().slice(0, 8)}`,
        };
        return { namespace: "collaboration", name: "spawn_agent", input };
      }
      case "operation":
        return throughExec(
          `text((await tools.mcp__${SERVER_NAME}__${move.name}(${JSON.stringify(move.args)})).content[0].text);`,
        );
    }
  },
  // The result reads as the list in the description of `exec` does, which leaves some tools out.
  listTools: throughExec('for (const { name } of ALL_TOOLS) text("### `" + name + "`");'),
  toolsIn: ({ tools, raw }) =>
    [...tools, ...namesMatching(raw, /### `(\w+)`/g)]
      .filter((name) => !UNHOOKED.includes(name))
      .map((name) => (name === "exec_command" ? "Bash" : withoutNamespace(name))),
  detached: /"task_name"/,
  offersAgent: (request, name) => request.includes(`\\n${name}: {`),
};
