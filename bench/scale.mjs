/** Inputs that are far larger than usual, where work that grows too fast would show. */
import { hookCall } from "./hooks.mjs";
import { ms, row, sideBySide, time, writeAll } from "./measure.mjs";
import { builtProject } from "./tasks.mjs";

export function benchWideGlob(scratch, bodies) {
  const root = builtProject(scratch, bodies);
  writeAll(
    root,
    Array.from({ length: 50_000 }, (_each, n) => [`src/${n % 200}/${n}.js`, ""]),
  );
  for (const args of ["init -q", "add -A"]) time(["git", ...args.split(" ")], root);
  const call = hookCall(root, { tool_name: "Bash", tool_input: { command: "sed -i s/a/b/ src/*/*.js" } });
  const { hook } = sideBySide(3, { hook: call });
  row("Hook on `sed -i src/*/*.js` among 50000 files", ms(hook), "at most 1000", hook <= 1000);
}
