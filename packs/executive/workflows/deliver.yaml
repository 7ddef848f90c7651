description: Take a feature from a brief to production.
level: 3
input:
  goal: { type: string }
steps:
  define:
    role: product-chief
    brief: "Write the brief and its acceptance criteria: ${{ input.goal }}"
    produces: ["work/product/*.md"]
  design:
    role: principal-engineer
    brief: Design it.
    produces: ["work/design/*.md"]
  build:
    role: technology-chief
    brief: Have your engineers build the design. Do not deploy yet.
  checks:
    check: all
    onFail: build
  inspect:
    role: principal-engineer
    reviews: build
  govern:
    role: governor
    reviews: build
  record:
    brief: Record the decision to release, and what it assumes (decision_record).
  release:
    approval: Deploy this?
    grants: infrastructure
    onFail: build
  deploy:
    role: reliability-engineer
    brief: Deploy the reviewed change, and report on its health.
