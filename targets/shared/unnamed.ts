import { isReadOnly } from "../../runtime-shim/policy.ts";
import type { Host } from "./host.ts";

/** For a host whose hooks name no caller, and whose agent files can say only that a role is read-only. */
export const enforcerWithoutCaller: Host["enforcer"] = (kind, ir, role) => {
  if (kind === "owner") return "prompt";
  if (!role) return "shim";
  return kind === "tools" && role.name !== ir.lead && isReadOnly(role) ? "host" : "prompt";
};
