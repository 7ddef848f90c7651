import type { VNode } from "preact";
import type { Diagram } from "../views/diagram.ts";
import type { Member, TeamPage } from "../views/team.ts";
import { Empty, LoadError, Section, Table, TaskLink, usePaged } from "./components.tsx";
import { EVERY_SECOND, isLive, useView } from "./data.ts";
import { AssignStep, ChangeModel, OpenTask } from "./forms.tsx";
import { Graph } from "./graph.tsx";

/** With more roles than this, the chart shows only managers and roles that are at work. */
const MAX_DRAWN = 60;
const MAX_LISTED = 6;

function chartOf(members: Member[]): Diagram {
  const managers = new Set(members.map(({ reportsTo }) => reportsTo));
  const drawn = members.filter(
    ({ name, work }) => members.length <= MAX_DRAWN || managers.has(name) || work.length > 0,
  );
  const nodes = drawn.map(({ name, title, work }) => {
    const undrawn = members.filter((member) => member.reportsTo === name && !drawn.includes(member)).length;
    const doing = work[0] && `${work[0].task} ${work[0].step}${work.length > 1 ? ` and ${work.length - 1} more` : ""}`;
    return {
      id: name,
      label: title ?? name,
      phase: doing ? ("running" as const) : undefined,
      lines: [doing, undrawn > 0 && `${undrawn} more reports`].flatMap((line) => line || []),
    };
  });
  return { nodes, arrows: drawn.flatMap(({ name, reportsTo }) => (reportsTo ? { from: reportsTo, to: name } : [])) };
}

function some(items: string[]): string {
  return items.length > MAX_LISTED
    ? `${items.slice(0, MAX_LISTED).join(", ")} and ${items.length - MAX_LISTED} more`
    : items.join(", ");
}

function Row({ member }: { member: Member }): VNode {
  const { name, description, tools, writes, commands, delegates, model, route, work } = member;
  return (
    <tr>
      <th scope="row">
        {name}
        <small>{description.length > 160 ? `${description.slice(0, 159)}…` : description}</small>
      </th>
      <td>
        {work.slice(0, MAX_LISTED).map(({ task, step }) => (
          <div key={task + step}>
            <TaskLink id={task} /> {step}
          </div>
        ))}
      </td>
      <td>
        {tools ? tools.join(", ") || "no tools" : "every tool"}
        {writes && <small>writes {writes.join(", ")}</small>}
        {commands && <small>runs {commands.join(", ")}</small>}
        {delegates.length > 0 && <small>starts {some(delegates)}</small>}
      </td>
      <td>
        {model ?? "the host's own"}
        {route && <small>unattended: {route}</small>}
      </td>
    </tr>
  );
}

export function TeamView(): VNode {
  const loaded = useView<TeamPage>("team", 3 * EVERY_SECOND);
  const [members, more] = usePaged(loaded.data?.members ?? [], 40);
  const team = loaded.data;
  if (!team) return <LoadError loaded={loaded} />;
  const categories = Object.entries(team.models);
  return (
    <>
      <LoadError loaded={loaded} />
      <div class="halves chart-first">
        <Section title="Organisation">
          <Graph diagram={chartOf(team.members)} direction="LR" label="Organisation chart" />
        </Section>
        <div>
          {isLive && (
            <Section title="New task">
              <OpenTask {...team} />
            </Section>
          )}
          {isLive && (
            <Section title="New step">
              <AssignStep {...team} />
            </Section>
          )}
          <Section title="Models">
            {categories.length === 0 && <Empty>The pack has no model categories.</Empty>}
            <dl>
              {categories.map(([category, models]) => (
                <div key={category}>
                  <dt>{category}</dt>
                  <dd>
                    {Object.entries(models)
                      .map(([target, model]) => `${model} on ${target}`)
                      .join(", ") || "the host's own"}
                  </dd>
                </div>
              ))}
            </dl>
            {isLive && categories.length > 0 && <ChangeModel {...team} />}
          </Section>
        </div>
      </div>
      <Section title="Roles">
        <Table label="Roles and rights" head={["Role", "Working on", "Rights", "Model"]}>
          {members.map((member) => (
            <Row key={member.name} member={member} />
          ))}
        </Table>
        {more}
      </Section>
    </>
  );
}
