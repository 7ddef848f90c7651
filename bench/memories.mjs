/** Memory at a size that years of work would reach. */
import { passagesOf, storeMemories } from "./journals.mjs";
import { BIN, ms, ratioRow, row, time } from "./measure.mjs";
import { builtProject, hookOf, operator } from "./tasks.mjs";
import { inTurns, timeAnswer } from "./time-answer.mjs";

const MEMORIES = 10_000;
const TITLE = "Check the tollgate report with care";
/** No other memory holds every word of the title, so this one must come first. */
const WANTED = "Check the tollgate report twice, and with care.";

function withMemories(scratch, bodies, count) {
  const root = builtProject(scratch, bodies);
  const passage = passagesOf(bodies);
  const texts = Array.from({ length: count }, (_each, n) =>
    n === count >> 1 ? WANTED : `Lesson ${n}: ${passage(n, 20)}`,
  );
  const call = operator(root);
  storeMemories(root, texts, (text) => call("", "memory_write", { text }));
  return root;
}

function delegationIn(root) {
  let calls = 0;
  return () => {
    const session = `session-${calls++}`;
    operator(root, { session })("", "task_create", { title: TITLE, workflow: "flow" });
    const payload = {
      tool_name: "Agent",
      tool_input: { subagent_type: "role-0", prompt: "Step work." },
      tool_use_id: "call",
      session_id: session,
    };
    const packet = new RegExp(
      `"updatedInput".*step work(?:(?!From memory).)*From memory: ${WANTED}.*From memory: Lesson`,
    );
    return timeAnswer(hookOf(root, "PreToolUse", payload), packet);
  };
}

function writeIn(root) {
  let written = 0;
  return () =>
    timeAnswer(
      { command: [process.execPath, BIN, "memory", "write", "--text", `New ${written++}.`], cwd: root },
      /New/,
    );
}

export async function benchMemories(scratch, bodies) {
  const [many, fewer] = [MEMORIES, MEMORIES / 10].map((count) => withMemories(scratch, bodies, count));
  const times = await inTurns(11, {
    delegation: delegationIn(many),
    node: () => time(["sh", "-c", "node -e 0"], many, ""),
    write: writeIn(many),
    writeAmongFewer: writeIn(fewer),
  });
  const { delegation, node, write, writeAmongFewer } = times;
  row(
    `A delegation with ${MEMORIES} memories, against \`node -e 0\``,
    `${ms(delegation)} against ${ms(node)}: ${(delegation / node).toFixed(2)}`,
    "at most 300 ms, or 5",
    delegation <= Math.max(300, 5 * node),
  );
  ratioRow("`memory write` there, against a tenth of the memories", write, writeAmongFewer, 1.5);
}
