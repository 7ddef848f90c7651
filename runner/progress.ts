import { type Link, ORIGIN } from "../runtime-shim/journal/commit.ts";
import { commitsAfter } from "../runtime-shim/journal/stream.ts";
import { describeEvent } from "../runtime-shim/kernel/views/timeline.ts";
import type { Project } from "../runtime-shim/project.ts";

const POLL_MS = 200;
const LINE_CHARS = 240;

/** Logs each new event of the task's journal, whichever process writes it, until `settled` resolves. */
export async function logProgress(
  project: Project,
  task: string,
  settled: () => Promise<void>,
  log: (line: string) => void,
  from: Link = ORIGIN,
): Promise<void> {
  let last = from;
  const catchUp = (): void => {
    for (const commit of commitsAfter(project, task, last)) {
      last = commit;
      for (const line of commit.events.flatMap((event) => describeEvent(event) ?? []))
        log(`${task} ${line.replace(/\s+/g, " ").slice(0, LINE_CHARS)}`);
    }
  };
  const timer = setInterval(catchUp, POLL_MS);
  try {
    await settled();
  } finally {
    clearInterval(timer);
    catchUp();
  }
}
