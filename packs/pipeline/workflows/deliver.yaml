description: Plan a change, and have workers build its items side by side.
input:
  goal: { type: string }
steps:
  advise:
    role: scope-adviser
    brief: "Find what this request leaves open: ${{ input.goal }}"
  plan:
    role: planner
    brief: "Plan this, and settle what the adviser raised: ${{ input.goal }}"
    produces: ["plans/*.md"]
  plan-review:
    role: plan-reviewer
    reviews: plan
  build:
    role: lead-builder
    brief: Carry out the approved plan through your workers.
  checks:
    check: all
    onFail: build
  check:
    role: conductor
    reviews: build
    brief: Read the changes and run the plan's checks yourself.
