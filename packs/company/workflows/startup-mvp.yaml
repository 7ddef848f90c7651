description: Take an idea to a first working product, after checking that it is worth building.
level: 3
input:
  idea: { type: string }
steps:
  demand:
    role: researcher
    brief: "Who has this problem, and what do they use and pay today? ${{ input.idea }}"
  specify:
    role: product-manager
    brief: Specify the smallest product that would show whether they want it.
    produces: ["work/product/*.md"]
  attack:
    role: red-team
    reviews: specify
  scope:
    approval: Build this scope?
    files: ["work/product/*.md"]
    onFail: specify
  prepare:
    parallel:
      milestones:
        role: project-manager
        brief: Cut the specification into milestones.
      measures:
        role: data-analyst
        brief: Define the few events that the product must record, and the numbers that would mean success.
  build:
    role: tech-lead
    brief: Build the specification, milestone by milestone.
  checks:
    check: all
    onFail: build
  accept:
    role: qa-engineer
    reviews: build
  record:
    brief: Record what was bet on, with the assumptions that the launch will test (decision_record).
