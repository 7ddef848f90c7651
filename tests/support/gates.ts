import { actionToTry } from "../../runtime-shim/index.ts";
import { Team } from "./team.ts";

export const governed = (governance, files = {}) =>
  new Team("minimal", { "team/governance.yaml": governance, ...files });

/** The gate that stops an action, or else the refusal's code, or "allowed". */
export function stopper(party, given) {
  const action =
    typeof given === "string" ? { kind: "shell", command: given } : given.kind ? given : actionToTry(given);
  const { code = "allowed", message } = party.judge(action);
  return /^gate/.test(code) ? /\(gate: (.+?)\)\.|The gate (\S+) lets/.exec(message).slice(1).join("") : code;
}
