description: Make a small change without a plan, and have it reviewed.
level: 1
input:
  problem: { type: string }
steps:
  build:
    role: builder
    brief: "Fix this, and show that it is fixed: ${{ input.problem }}"
    must: [Reproduce the problem before changing anything.]
  checks:
    check: all
    onFail: build
  check:
    role: reviewer
    reviews: build
    brief: Decide whether the change removes the cause, and touches nothing else.
