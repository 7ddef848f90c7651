import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Fields } from "../../core/policy.ts";
import type { TeamPage } from "../views/team.ts";
import { Choice, Empty, Field, Form } from "./components.tsx";
import { act } from "./data.ts";

const optionsOf = (values: string[]): [string][] => values.map((value) => [value]);

/** A field that is not a string is parsed as JSON. Invalid JSON is sent as text, so that the kernel reports it. */
function inputFrom(declared: Fields, typed: Record<string, string>): object {
  const read = (text: string, type: unknown): unknown => {
    try {
      return type === "string" ? text : JSON.parse(text);
    } catch {
      return text;
    }
  };
  return Object.fromEntries(
    Object.entries(declared).flatMap(([name, { type }]) =>
      typed[`input ${name}`] ? [[name, read(typed[`input ${name}`] as string, type)]] : [],
    ),
  );
}

export function OpenTask({ workflows }: TeamPage): VNode {
  const [chosen, choose] = useState(workflows[0]?.name ?? "");
  const declared = workflows.find(({ name }) => name === chosen)?.input ?? {};
  return (
    <Form
      label="Open a task"
      send={(typed) => act("task_create", { title: typed.title, workflow: chosen, input: inputFrom(declared, typed) })}
    >
      <Choice
        label="Workflow"
        name="workflow"
        options={[...optionsOf(workflows.map(({ name }) => name)), ["", "none"]]}
        onChoose={choose}
      />
      <Field label="Title" name="title" required={!chosen} />
      {Object.entries(declared).map(([name, schema]) => (
        <Field
          key={name}
          label={name}
          name={`input ${name}`}
          required={!("default" in schema)}
          hint={schema.type === "string" ? undefined : `${schema.type ?? "value"}, as JSON`}
        />
      ))}
      <button type="submit" class="primary">
        Open
      </button>
    </Form>
  );
}

export function AssignStep({ openTasks, members }: TeamPage): VNode {
  if (openTasks.length === 0) return <Empty>No task is open.</Empty>;
  return (
    <Form label="Assign a step" send={(fields) => act("step_assign", fields)}>
      <Choice
        label="Task"
        name="task"
        options={openTasks.map(({ id, title }) => [id, `${id} ${title.slice(0, 40)}`])}
      />
      <Choice label="Role" name="role" options={optionsOf(members.map(({ name }) => name))} />
      <Field label="Step name" name="step" required />
      <Field label="Brief" name="brief" />
      <Field label="Step that it reviews" name="reviews" hint="optional" />
      <button type="submit" class="primary">
        Assign
      </button>
    </Form>
  );
}

export function ChangeModel({ models, targets }: TeamPage): VNode {
  return (
    <Form label="Change a model" send={(fields) => act("model", fields)}>
      <Choice label="Category" name="category" options={optionsOf(Object.keys(models))} />
      <Choice label="Host" name="target" options={optionsOf(targets)} />
      <Field label="Model" name="model" required />
      <button type="submit" class="primary">
        Save and build
      </button>
    </Form>
  );
}
