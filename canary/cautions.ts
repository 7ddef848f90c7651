/** What is not wrong with a host, and still worth a look. The command line and the dashboard both say it. */
import type { TargetHealth } from "./doctor.ts";
import type { TargetReceipt } from "./receipt.ts";

export function cautionsAboutTools(tools: TargetReceipt["unknownTools"] = []): string[] {
  return tools.map(
    ({ name, modes }) =>
      `rolepack does not know the host's tool ${name} (offered in: ${modes.join(", ")}). A role with a \`tools\` list is refused it, and no gate sees what it does. Upgrade rolepack.`,
  );
}

export function cautionsAbout({ version, receipt }: TargetHealth): string[] {
  const advice = receipt.status === "verified" ? "" : " Run `rolepack verify`.";
  const newer = `the host is ${version?.installed}, which is newer than ${version?.tested}, the version that rolepack was tested with.${advice}`;
  return [...(version?.isNewer ? [newer] : []), ...cautionsAboutTools(receipt.unknownTools)];
}
