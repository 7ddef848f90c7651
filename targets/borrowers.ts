/** The hosts that run Claude Code's hooks as well as their own, each with a payload of its own. */
import { sentByCopilot } from "./copilot/borrowing.ts";
import { sentByCursor } from "./cursor/borrowing.ts";
import { sentByWindsurf } from "./windsurf/borrowing.ts";

const BORROWERS = { cursor: sentByCursor, copilot: sentByCopilot, windsurf: sentByWindsurf };

export const BORROWER_NAMES = Object.keys(BORROWERS);

export function borrowerOf(payload: object): string | undefined {
  return Object.entries(BORROWERS).find(([, sent]) => sent(payload))?.[0];
}
