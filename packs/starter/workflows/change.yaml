description: Plan, review, build and review one change.
input:
  goal: { type: string }
steps:
  plan:
    role: planner
    brief: "Plan this change: ${{ input.goal }}"
    produces: ["plans/*.md"]
  plan-review:
    role: reviewer
    reviews: plan
    brief: Decide whether a builder could follow this plan to the goal without guessing.
  build:
    role: builder
    brief: Carry out the approved plan, and run the checks that it names.
  checks:
    check: all
    onFail: build
  build-review:
    role: reviewer
    reviews: build
    brief: Decide whether the changed files do what the plan says, and nothing else.
