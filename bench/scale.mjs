/** Inputs that are far larger than usual, where work that grows too fast would show. */
import { hookCall } from "./hooks.mjs";
import { commitAll, ms, row, sideBySide, writeAll } from "./measure.mjs";
import { builtProject } from "./tasks.mjs";

export function benchWideGlob(scratch, bodies) {
  const root = builtProject(scratch, bodies);
  writeAll(
    root,
    Array.from({ length: 50_000 }, (_each, n) => [`src/${n % 200}/${n}.js`, ""]),
  );
  commitAll(root);
  for (const [command, most] of [
    ["sed -i s/a/b/ src/*/*.js", 1000],
    ["cat src/*/*.js", 1000],
    ["grep -r TODO .", 1000],
    ["rm -rf src/*/*.js", 2000],
  ]) {
    const { hook } = sideBySide(5, { hook: hookCall(root, { tool_name: "Bash", tool_input: { command } }) });
    row(`Hook on \`${command}\` among 50000 files`, ms(hook), `at most ${most}`, hook <= most);
  }
}
