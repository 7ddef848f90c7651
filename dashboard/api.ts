/** What the page can read. A view's name may carry parameters, as in `diff?of=T001`. */
import { own } from "../core/json.ts";
import { atOneMoment } from "../runtime-shim/journal/world.ts";
import type { Project } from "../runtime-shim/project.ts";
import { offersForTask } from "./offers/task-offers.ts";
import { boardOf } from "./views/board.ts";
import { diffViewOf } from "./views/diff.ts";
import { hostsPageOf } from "./views/hosts.ts";
import { searchEntriesIn } from "./views/records.ts";
import { reportPageOf } from "./views/report.ts";
import { requestPageOf } from "./views/request.ts";
import { taskPageOf } from "./views/task.ts";
import { activityOf, teamPageOf } from "./views/team.ts";

const VIEWS: Record<string, (project: Project, parameters: Record<string, string | undefined>) => unknown> = {
  board: (project) => boardOf(project),
  team: teamPageOf,
  activity: activityOf,
  hosts: hostsPageOf,
  records: searchEntriesIn,
  report: (project, { since }) => reportPageOf(project, since),
  request: (project, { id = "" }) => requestPageOf(project, id),
  diff: diffViewOf,
  offers: (project, { task = "", step }) => offersForTask(project, task, step),
};

export function readView(opened: Project, address: string): unknown {
  const project = atOneMoment(opened);
  const [name = "", query] = address.split("?");
  const view = own(VIEWS, name);
  return view ? view(project, Object.fromEntries(new URLSearchParams(query))) : taskPageOf(project, name);
}
