import { type Link, ORIGIN } from "../runtime-shim/journal/commit.ts";
import { commitsAfter } from "../runtime-shim/journal/stream.ts";
import { describeEvent } from "../runtime-shim/kernel/views/timeline.ts";
import type { Project } from "../runtime-shim/project.ts";

const LOOK_MS = 200;
const LINE_CHARS = 240;

/** Tells what the journal gains, whoever writes it, until `settled` resolves. */
export async function following(
  project: Project,
  task: string,
  settled: () => Promise<void>,
  tell: (line: string) => void,
  from: Link = ORIGIN,
): Promise<void> {
  let last = from;
  const catchUp = (): void => {
    for (const commit of commitsAfter(project, task, last)) {
      last = commit;
      for (const line of commit.events.flatMap((event) => describeEvent(event) ?? []))
        tell(`${task} ${line.replace(/\s+/g, " ").slice(0, LINE_CHARS)}`);
    }
  };
  const timer = setInterval(catchUp, LOOK_MS);
  try {
    await settled();
  } finally {
    clearInterval(timer);
    catchUp();
  }
}
