import { join } from "node:path";
import { listFolder } from "../../core/disk.ts";
import type { Requirement, UserPlace } from "../shared/host.ts";
import { ifReadable, isTrue, managedRequirements, systemFolder } from "../shared/managed.ts";

const SWITCHES = {
  allowManagedHooksOnly: isTrue,
  disableAllHooks: isTrue,
  strictPluginOnlyCustomization: (value: unknown) => value === true || [value].flat().includes("hooks"),
};

export function managedSettings({ home, env }: UserPlace): Requirement[] {
  const folder = systemFolder({
    linux: "/etc/claude-code",
    darwin: "/Library/Application Support/ClaudeCode",
    win32: "C:\\Program Files\\ClaudeCode",
  });
  const dropIns = join(folder, "managed-settings.d");
  const files = [
    join(folder, "managed-settings.json"),
    ...(ifReadable(() => listFolder(dropIns)) ?? [])
      .filter((name) => /^[^.].*\.json$/.test(name))
      .sort()
      .map((name) => join(dropIns, name)),
    // The host keeps here what the organisation's admin console has sent.
    join(env.CLAUDE_CONFIG_DIR ?? join(home, ".claude"), "remote-settings.json"),
  ];
  return managedRequirements(files, SWITCHES);
}
