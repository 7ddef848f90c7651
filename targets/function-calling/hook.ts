/** What the generated module's `dispatch`, `guard` and `report` call. None of them throws. */
import * as shim from "../../runtime-shim/adapter-api.ts";

type Caller = string | { role: string; conversation?: string; cwd?: string };
type Fields = Record<string, unknown>;
type Answer = Fields & { ok: boolean; text: string };

const HOST = "function-calling";

function roleIn({ policy }: shim.Project, name: unknown): string {
  // Taken for an outsider, a misspelt role would have no limits at all.
  const role = [String(name), String(name).slice(policy.prefix.length)].find((each) =>
    Object.hasOwn(policy.roles, each),
  );
  return role ?? shim.refuse("role-unknown", `The pack has no role "${name}".`, "name one of its roles.");
}

function answer(root: string, caller: Caller, run: (visit: shim.Visit) => Answer): Answer {
  try {
    const project = shim.openProject(root);
    const {
      role: name,
      conversation = "default",
      cwd = project.root,
    } = typeof caller === "string" ? { role: caller } : caller;
    const role = roleIn(project, name);
    const actor: shim.Agent = {
      kind: "agent",
      evidence: "observed",
      role,
      main: role === project.policy.lead,
      conversation: `${HOST}:${conversation}`,
    };
    return run({ project, actor, cwd, host: HOST });
  } catch (error) {
    const { code, message } = shim.asRefusal(error);
    return { ok: false, text: message, error: { code, message } };
  }
}

function actionOf(project: shim.Project, given: Fields): shim.Action {
  const { kind, input, content } = given;
  const text = (name: string): string => shim.textField(given, name);
  switch (kind) {
    case "read":
      return { kind };
    case "write":
      return { kind, paths: Array.isArray(given.paths) ? given.paths : [text("path")], content };
    case "shell":
      return { kind, command: text("command"), cwd: given.cwd ? text("cwd") : undefined };
    case "delegate":
      return { kind, role: roleIn(project, given.role), prompt: String(given.prompt ?? "") };
    case "mcp":
      return { kind, server: text("server"), tool: text("tool"), input };
    case "web":
    case "other":
      return { kind, tool: String(given.tool ?? kind), input };
    default:
      return shim.refuse(
        "cannot-decide",
        `"${kind}" is not a kind of action.`,
        "use read, write, shell, delegate, web, mcp or other.",
      );
  }
}

export function dispatch(root: string, caller: Caller, name: string, args: unknown): Answer {
  return answer(root, caller, (visit) => {
    const reply = shim.perform(visit, name, args);
    return { ok: true, text: shim.replyText(reply), ...reply };
  });
}

export function guard(root: string, caller: Caller, given: Fields): Answer {
  return answer(root, caller, (visit) => {
    const id = crypto.randomUUID();
    const action = actionOf(visit.project, given);
    const { answer: verdict, code, message = "", prompt, model, timeoutMs } = shim.judge(visit, action, { id });
    if (verdict === "refuse") return { ok: false, text: message, error: { code, message } };
    return {
      ok: true,
      text: "",
      id,
      model,
      timeoutMs,
      prompt: action.kind === "delegate" ? (prompt ?? action.prompt) : undefined,
    };
  });
}

export function report(root: string, caller: Caller, call: string, output?: string): Answer {
  return answer(root, caller, (visit) => ({
    ok: true,
    text: shim.observeResult(visit, { call, output, child: { running: false } }) ?? "",
  }));
}
