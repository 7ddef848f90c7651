import type { Host } from "./host.ts";

/** For a host whose hooks name no caller. Its agent files mark a read-only role, but nothing has shown that this holds. */
export const enforcerWithoutCaller: Host["enforcer"] = (kind, _ir, role) =>
  role || kind === "owner" ? "prompt" : "shim";
