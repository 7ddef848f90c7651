description: Plan a change that cannot be split, and have one builder see it through.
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
    role: solo-builder
    brief: Reach the goal of the approved plan, by the route that the code turns out to need.
  checks:
    check: all
    onFail: build
  check:
    role: conductor
    reviews: build
    brief: Read the changes and run the plan's checks yourself.
