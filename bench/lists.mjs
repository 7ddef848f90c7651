import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout } from "node:timers/promises";
import { chromium } from "playwright-core";
import { BIN, ENV, median, ms, ratioRow, row, sideBySide, time } from "./measure.mjs";
import { builtProject, withTasks } from "./tasks.mjs";

/** From asking for the page until a filter that was typed shows its card, with a new server each time. */
async function timeBoard(browser, root) {
  const server = spawn(process.execPath, [BIN, "dashboard", "--json"], { cwd: root, env: ENV });
  try {
    const { url } = JSON.parse((await once(server.stdout, "data"))[0]);
    const page = await browser.newPage();
    const start = performance.now();
    await page.goto(url);
    await page.getByRole("searchbox").fill("number 1234");
    await page.getByText("Task number 1234").waitFor();
    const took = performance.now() - start;
    await page.close();
    return took;
  } finally {
    server.kill();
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

  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
    args: ["--disable-gpu", "--disable-quic"],
  });
  const times = [];
  for (let round = 0; round < 7; round++) times.push(await timeBoard(browser, root));
  await browser.close();
  row("Dashboard's board usable, 2000 tasks", ms(median(times)), "under 1000", median(times) < 1000);
}
