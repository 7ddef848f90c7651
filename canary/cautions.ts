/** What is not wrong with a host, and still worth a look. The command line and the dashboard both say it. */
import type { TargetHealth } from "./doctor.ts";
import type { TargetReceipt } from "./receipt.ts";

export function cautionsAboutTools(tools: TargetReceipt["unknownTools"] = []): string[] {
  return tools.map(
    ({ name, modes }) =>
      `rolepack does not know the host's tool ${name} (offered in: ${modes.join(", ")}). A role with a \`tools\` list is refused it, and no gate sees what it does. Upgrade rolepack.`,
  );
}

function cautionsAboutPlugins({ plugins = [], byPlugin }: TargetHealth): string[] {
  const names = plugins.map(({ name }) => name);
  if (names.length > 1)
    return [
      `the plugins ${names.join(" and ")} are all switched on here, and each would judge every call. Leave one on.`,
    ];
  return byPlugin
    ? []
    : names.map(
        (name) =>
          `the plugin ${name} is switched on too, and judges the calls for which the host skips the project's hooks.`,
      );
}

export function cautionsAbout(health: TargetHealth): string[] {
  const { version, receipt } = health;
  const advice =
    receipt.status === "verified" ? "" : ` Run \`rolepack verify${health.byPlugin ? " --plugin FOLDER" : ""}\`.`;
  const newer = `the host is ${version?.installed}, which is newer than ${version?.tested}, the version that rolepack was tested with.${advice}`;
  return [
    ...(version?.isNewer ? [newer] : []),
    ...cautionsAboutPlugins(health),
    ...cautionsAboutTools(receipt.unknownTools),
  ];
}
