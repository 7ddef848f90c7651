import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { Offer } from "../offers/offer.ts";
import type { Activity, Member, TeamPage } from "../views/team.ts";
import { useParameter } from "./address.ts";
import { BuildNotice } from "./build-due.tsx";
import {
  Empty,
  Facts,
  Filter,
  LoadError,
  plural,
  Section,
  Table,
  TaskLink,
  useFilter,
  usePaged,
} from "./components.tsx";
import { isLive, SECOND, useView } from "./data.ts";
import { OfferButton, OfferForm } from "./offers.tsx";

type Running = Activity["running"];

const DESCRIPTION_CHARS = 160;

/** A manager's box holds the boxes of the managers under it, and its other reports as a wrapping list. */
function Unit({ member, members, running }: { member: Member; members: Member[]; running: Running }): VNode {
  const [chosen, choose] = useParameter("role");
  const manages = ({ name }: Member): number => Number(members.some(({ reportsTo }) => reportsTo === name));
  const reports = members.filter(({ reportsTo }) => reportsTo === member.name).sort((a, b) => manages(b) - manages(a));
  const work = running.filter(({ role }) => role === member.name);
  const show = (): void => {
    choose(chosen === member.name ? "" : member.name);
    setTimeout(() => document.querySelector(".role-card")?.scrollIntoView({ block: "nearest" }));
  };
  return (
    <li class={reports.length > 0 ? "unit" : ""}>
      <button
        type="button"
        class={`role ${work[0] ? "busy" : ""}`}
        aria-pressed={chosen === member.name}
        onClick={show}
      >
        {member.title ?? member.name}
        {work[0] && (
          <small>
            {" "}
            {work[0].task} {work[0].step}
            {work.length > 1 && ` and ${work.length - 1} more`}
          </small>
        )}
      </button>
      {reports.length > 0 && (
        <ul class="plain-list">
          {reports.map((report) => (
            <Unit key={report.name} member={report} members={members} running={running} />
          ))}
        </ul>
      )}
    </li>
  );
}

/** The members that match, with all of their managers, so that the chart stays in one piece. */
function withManagers(matching: Member[], members: Member[]): Member[] {
  const kept = new Set(matching.map(({ name }) => name));
  for (const name of kept) kept.add(members.find((member) => member.name === name)?.reportsTo ?? name);
  return members.filter(({ name }) => kept.has(name));
}

function RoleCard({ name, title, description, facts }: Member): VNode {
  return (
    <article class="card role-card" aria-label={name}>
      <b>
        {name} {title && <small>{title}</small>}
      </b>
      <p>{description}</p>
      <Facts facts={Object.entries(facts)} />
      <a href={`#/hosts?${new URLSearchParams({ q: name })}`}>Who enforces its limits</a>
    </article>
  );
}

function Row({ member: { name, description, facts }, running }: { member: Member; running: Running }): VNode {
  return (
    <tr>
      <th scope="row">
        {name}
        <small>
          {description.length > DESCRIPTION_CHARS ? `${description.slice(0, DESCRIPTION_CHARS - 1)}…` : description}
        </small>
      </th>
      <td>
        {facts.tools}
        <small>writes {facts.writes}</small>
        <small>commands: {facts.commands}</small>
      </td>
      <td>
        {facts.models}
        {facts.unattended && <small>unattended: {facts.unattended}</small>}
      </td>
      <td>
        {running.flatMap(({ task, step, role }) =>
          role === name ? (
            <div key={task + step}>
              <TaskLink id={task} /> {step}
            </div>
          ) : (
            []
          ),
        )}
      </td>
    </tr>
  );
}

function StepForm({ task }: { task: string }): VNode | null {
  const loaded = useView<Offer[]>(`offers?task=${task}`);
  // The form stays when its task closes. It is then refused, and what was typed is not lost.
  const offer = useRef<Offer | undefined>(undefined);
  offer.current = loaded.data?.find(({ key }) => key === "assign") ?? offer.current;
  if (offer.current) return <OfferForm offer={offer.current} scope="team" />;
  return loaded.data ? <Empty>No step can be added to {task} now.</Empty> : <LoadError loaded={loaded} />;
}

function NewStep({ assignable }: Activity): VNode {
  const [task, choose] = useParameter("task");
  if (assignable.length === 0 && !task)
    return <Empty>No open task takes a new step. A workflow's steps are fixed.</Empty>;
  return (
    <>
      <div class="field">
        <label for="step-task">Task</label>
        <select id="step-task" value={task} onChange={(event) => choose(event.currentTarget.value)}>
          <option value="">Choose…</option>
          {task && !assignable.some(({ id }) => id === task) && (
            <option value={task}>{task} (takes no new step now)</option>
          )}
          {assignable.map(({ id, title }) => (
            <option key={id} value={id}>
              {id} {title.slice(0, 50)}
            </option>
          ))}
        </select>
      </div>
      {task && <StepForm key={task} task={task} />}
    </>
  );
}

export function TeamView(): VNode {
  const loaded = useView<TeamPage>("team", 10 * SECOND);
  const activity = useView<Activity>("activity", 2 * SECOND).data ?? { running: [], assignable: [] };
  const matches = useFilter();
  const [chosen] = useParameter("role");
  const { members = [], models = {}, offers = [], buildDue } = loaded.data ?? {};
  const matching = members.filter(({ name, title, description, facts }) =>
    matches(name, title, description, facts.tools, facts.writes, facts.models),
  );
  const [rows, more] = usePaged("roles", matching, 25);
  if (!loaded.data) return <LoadError loaded={loaded} />;
  const drawn = withManagers(matching, members);
  const [opening, model] = ["open", "model"].map((name) => offers.find(({ key }) => isLive && key === name));
  const member = members.find(({ name }) => name === chosen);
  const describe = (byTarget: Record<string, string>): string =>
    Object.entries(byTarget)
      .map(([target, name]) => `${name} on ${target}`)
      .join(", ") || "the host's own";
  return (
    <>
      <LoadError loaded={loaded} />
      {buildDue && <BuildNotice {...buildDue} />}
      <div class="halves">
        <div>
          <Section
            title="Organisation"
            tools={<Filter label="Filter roles" hint={`Filter ${plural(members.length, "role")}`} />}
          >
            {drawn.length === 0 && <Empty>No role matches.</Empty>}
            <ul class="plain-list chart" aria-label="Organisation chart">
              {drawn.map(
                (each) =>
                  !each.reportsTo && <Unit key={each.name} member={each} members={drawn} running={activity.running} />,
              )}
            </ul>
            {member ? <RoleCard {...member} /> : <Empty>Choose a role to see all that it may do.</Empty>}
          </Section>
          <Section title="Models" tools={model && <OfferButton offer={model} />}>
            {Object.keys(models).length === 0 && <Empty>The pack has no model categories.</Empty>}
            <Facts facts={Object.entries(models).map(([category, byTarget]) => [category, describe(byTarget)])} />
          </Section>
        </div>
        <div>
          {opening && (
            <Section title="New task">
              <OfferForm offer={opening} />
            </Section>
          )}
          {isLive && (
            <Section title="New step">
              <NewStep {...activity} />
            </Section>
          )}
        </div>
      </div>
      <Section title="Roles">
        <Table label="Roles and rights" head={["Role", "Rights", "Model", "Working on"]}>
          {rows.map((each) => (
            <Row key={each.name} member={each} running={activity.running} />
          ))}
        </Table>
        {more}
      </Section>
    </>
  );
}
