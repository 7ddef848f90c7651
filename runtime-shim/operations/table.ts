/** The one table of operations. MCP tools, plugin tools, function-calling JSON, the CLI and the reference derive from it. */

export interface Parameter {
  /** `json` is an object, or JSON text where a dialect has no open objects. */
  type: "string" | "integer" | "boolean" | "list" | "json";
  about: string;
  required?: true;
  /** A model is not given `about`, since the name, the operation's own text or a packet says enough. */
  obvious?: true;
  /** The text is used as it is, and never journalled. */
  verbatim?: true;
  values?: readonly string[];
  range?: readonly [number, number];
}

export interface Operation {
  about: string;
  /** A host that loads tools only on demand is asked to keep this one loaded, since a search costs a turn. */
  alwaysLoaded?: true;
  parameters: Record<string, Parameter>;
}

const text = (about: string): Parameter => ({ type: "string", about });
const list = (about: string): Parameter => ({ type: "list", about });
const oneOf = (about: string, ...values: string[]): Parameter => ({ type: "string", about, values });
const between = (about: string, low: number, high: number): Parameter => ({
  type: "integer",
  about,
  range: [low, high],
});
const needed = (parameter: Parameter): Parameter => ({ ...parameter, required: true });
const obvious = (parameter: Parameter): Parameter => ({ ...parameter, obvious: true });

const task = text("A task's id. Default: the open one.");

/**
 * There are at most 20, since one vendor takes no more tools with strict schemas. The texts of those that every role is
 * offered go into each of its requests, so they have a budget, which `bench/tokens.mjs` measures.
 */
export const OPERATIONS = {
  task_create: {
    about: "Open a task, with a workflow or without. You become its lead.",
    alwaysLoaded: true,
    parameters: {
      title: text("Required without a workflow."),
      workflow: obvious(text("The workflow to follow.")),
      input: { type: "json", about: "The workflow's input." },
    },
  },
  task_resume: {
    about: "Take an open task over into this conversation. Its running steps become ready again.",
    parameters: { task },
  },
  task_status: {
    about: "Show a task and what comes next, or its receipt, or else the open tasks.",
    parameters: {
      task: obvious(task),
      receipt: {
        type: "boolean",
        obvious: true,
        about:
          "Show its receipt instead: the verdicts, checks and approvals. Defaults to this conversation's latest task.",
      },
    },
  },
  task_diff: {
    about: "Show the patch of a task, a step, or what you review.",
    parameters: {
      task: obvious(text("A task's or a request's id. Default: the open task.")),
      step: obvious(text("Only this step's change.")),
      path: obvious(text("Only this file or folder.")),
      offset: obvious(between("The character to go on from, if the last answer was not all.", 0, 2 ** 30)),
    },
  },
  task_assess: {
    about: "Give a task its level, and so its staffing. Only a human lowers a level.",
    parameters: {
      task,
      level: between("1 simple, 2 needs judgment, 3 strategic, 4 contested.", 1, 4),
      reason: text("Why this level."),
      profile: text("A staffing profile, in place of the one that the level or a keyword picks."),
    },
  },
  task_move: {
    about: "Move a task to another state, such as in_execution, blocked, escalated or completed.",
    parameters: {
      task,
      to: needed(text("The state.")),
      reason: text("Why. For an escalation, what the human must decide."),
    },
  },
  task_progress: {
    about: "Note how far the work has come.",
    parameters: { task, message: needed(text("What has happened.")), percent: between("How much is done.", 0, 100) },
  },
  step_assign: {
    about: "Make a step on the spot: as the lead of a task with no workflow, or as a manager inside your own step.",
    parameters: {
      task,
      step: needed(text("An id for the new step.")),
      role: needed(text("The role that will own it.")),
      brief: text("What is to be done. Required unless the step is a review."),
      reviews: text("The step on which it gives a verdict, or `changes` for the task's whole change."),
      produces: list("Globs that must each match a new or changed file."),
      must: list("What the owner must do."),
      must_not: list("What the owner must not do."),
      model: text("A model category."),
    },
  },
  step_submit: {
    about: "Hand in your running step.",
    alwaysLoaded: true,
    parameters: {
      task: obvious(task),
      step: needed(obvious(text("The step's id."))),
      summary: obvious(text("What you did, or the reasons for your verdict.")),
      output: obvious({ type: "json", about: "The output fields that the step declares." }),
      verdict: obvious(oneOf("For a review.", "approve", "reject")),
      blocked: obvious(text("Instead of a result, a question that only the human can answer.")),
      restore: {
        type: "boolean",
        obvious: true,
        about: "First put back what your calls changed out of bounds. With no summary, the step goes on.",
      },
    },
  },
  step_reopen: {
    about: "Send the task back to an earlier step, as when the user changes their mind. Later steps are done again.",
    parameters: {
      task,
      step: needed(text("The step to do again.")),
      reason: needed(text("What is to be different, for the step's owner.")),
    },
  },
  decision_record: {
    about: "Record a choice among options, with its reason.",
    parameters: {
      task,
      title: needed(text("What had to be decided.")),
      options: needed(list("The options that were weighed.")),
      chosen: needed(text("One of the options, word for word.")),
      reason: needed(text("Why that one.")),
      assumptions: list("What must be true for the choice to be right."),
    },
  },
  decision_update: {
    about: "Add to a decision: whether an assumption held, or its outcome and lessons.",
    parameters: {
      task,
      decision: needed(text("The decision's id, such as D001.")),
      assumption: between("Which assumption, counted from 1.", 1, 1000),
      status: oneOf(
        "What became of the assumption. A refuted one flags the decision for review.",
        "confirmed",
        "refuted",
        "partial",
      ),
      evidence: text("What was seen."),
      outcome: oneOf("How the decision turned out.", "success", "failure", "partial"),
      lessons: list("What to do again, or differently."),
    },
  },
  risk_record: {
    about: "Record a risk. Level 3 needs a mitigation, level 4 a human's acceptance, and level 5 stops completion.",
    parameters: {
      task,
      title: needed(text("What could go wrong.")),
      probability: needed(between("How likely it is.", 1, 5)),
      impact: needed(between("How bad it would be.", 1, 5)),
      mitigation: text("What is done about it."),
    },
  },
  risk_update: {
    about: "Add to a risk. Only a human lowers its score, or closes one that holds up completion.",
    parameters: {
      task,
      risk: needed(text("The risk's id, such as R001.")),
      status: oneOf("What became of it.", "open", "occurred", "mitigated", "closed"),
      mitigation: text("What is done about it."),
      probability: between("A new probability.", 1, 5),
      impact: between("A new impact.", 1, 5),
      actual_impact: between("How bad it was when it occurred.", 1, 5),
    },
  },
  memory_write: {
    about: "Remember something: a note for this task, a task's summary, or long-term knowledge.",
    parameters: {
      task,
      text: needed(text("What to remember.")),
      tier: oneOf(
        "Defaults to long if a category is given or no task is open, else to note.",
        "note",
        "summary",
        "long",
      ),
      category: text("For long-term memory, such as preferences, methods, pitfalls or successes."),
    },
  },
  memory_read: {
    about: "Search memory, or list its latest entries.",
    parameters: {
      task: obvious(task),
      query: obvious(text("Words to look for, in English or Chinese.")),
      tier: obvious(oneOf("Only this tier.", "note", "summary", "long")),
      category: obvious(text("Only this category.")),
    },
  },
  message_send: {
    about: "Write to a role, or reply to a message.",
    parameters: {
      task: obvious(task),
      to: obvious(text("The role. Not needed for a reply.")),
      text: needed(obvious(text("The message."))),
      blocking: { type: "boolean", about: "Park your step until the reply." },
      reply_to: obvious(text("The message that this answers, such as M001.")),
    },
  },
  message_read: {
    about: "Read your inbox.",
    parameters: { task: obvious(task) },
  },
  change_propose: {
    about: "Propose an edit to the team's own pack. Nothing changes until a human has approved and applied it.",
    parameters: {
      reason: needed(text("Why the pack should change.")),
      path: text("A file of the pack, such as roles/planner.md."),
      content: { ...text("That file's whole new text."), verbatim: true },
      files: {
        type: "json",
        about: "For several files: each path with its whole new text, or with null to delete it.",
      },
    },
  },
  screen_text: {
    about:
      "Run the pack's detectors over a text, such as an offer. The verdict is clear, caution, hold or stop, or incomplete until you answer its questions.",
    parameters: {
      text: needed({ ...text("The text to screen."), verbatim: true }),
      facts: { type: "json", about: "Figures that a detector asks for, by name." },
      answers: {
        type: "json",
        about: "For each question that it asked, by name: a quotation from the text for yes, or 'no'.",
      },
    },
  },
} as const satisfies Record<string, Operation>;

export type OperationName = keyof typeof OPERATIONS;
export const OPERATION_NAMES = Object.keys(OPERATIONS) as OperationName[];
export function isOperation(name: string): boolean {
  return Object.hasOwn(OPERATIONS, name);
}
