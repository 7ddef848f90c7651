import { setTimeout } from "node:timers/promises";
import { launchBrowser, serveDashboard } from "./interfaces.mjs";
import { BIN, median, ms, ratioRow, row, sideBySide, time } from "./measure.mjs";
import { builtProject, withTasks } from "./tasks.mjs";

/** From asking for the page until a filter that was typed shows its card, with a new server each time. */
async function timeBoard(browser, root) {
  const { url, close } = await serveDashboard(root);
  try {
    const page = await browser.newPage();
    const start = performance.now();
    await page.goto(url);
    await page.getByRole("searchbox").fill("number 1234");
    await page.getByText("Task number 1234").waitFor();
    const took = performance.now() - start;
    await page.close();
    return took;
  } finally {
    close();
  }
}

export async function benchLists(scratch, bodies) {
  const root = withTasks(builtProject(scratch, bodies), 2000, 9);
  await setTimeout(2500);
  const list = () => time([process.execPath, BIN, "task", "list"], root);
  const first = list();
  const { node, listed } = sideBySide(21, { node: () => time([process.execPath, "-e", "0"], root), listed: list });
  ratioRow(
    `\`task list\`, 2000 tasks, against \`node -e 0\` (${ms(first)} when it first makes its index)`,
    listed,
    node,
    5,
  );

  const browser = await launchBrowser();
  const times = [];
  for (let round = 0; round < 7; round++) times.push(await timeBoard(browser, root));
  await browser.close();
  row("Dashboard's board usable, 2000 tasks", ms(median(times)), "under 1000", median(times) < 1000);
}
