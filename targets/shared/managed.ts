/** An organisation's settings outrank the project's and the user's, and can switch the project's hooks off. */
import { errorCode } from "../../core/disk.ts";
import { type Requirement, readSettings, valueAt } from "./host.ts";

/** Where a host keeps its system-wide settings, on this machine's kind of system. */
export function systemFolder(folders: { linux: string; darwin: string; win32: string }): string {
  return folders[process.platform === "darwin" || process.platform === "win32" ? process.platform : "linux"];
}

/** By dotted key, which values switch the project's hooks off. */
export type Switches = Record<string, (value: unknown) => boolean>;

export const isTrue = (value: unknown): boolean => value === true;
export const isFalse = (value: unknown): boolean => value === false;

/** What this user may not read, a host that they start cannot read either. */
export function ifReadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (errorCode(error) === "EACCES" || errorCode(error) === "EPERM") return undefined;
    throw error;
  }
}

/** A later file overrides an earlier one. */
export function managedRequirements(
  files: string[],
  switches: Switches,
  read: (path: string) => unknown = readSettings,
): Requirement[] {
  const layers = files.map((path) => [path, ifReadable(() => read(path))] as const);
  return Object.entries(switches).flatMap(([key, switchesOff]): Requirement | [] => {
    const valueIn = (settings: unknown): unknown => valueAt(settings, ...key.split("."));
    const [path, settings] = layers.findLast(([, each]) => valueIn(each) !== undefined) ?? [];
    if (!switchesOff(valueIn(settings))) return [];
    return {
      id: "managed-settings",
      met: false,
      problem: `The managed settings in ${path} set \`${key}\`, which switches the project's hooks off.`,
      fix: "Ask whoever manages this machine to allow project hooks.",
    };
  });
}
