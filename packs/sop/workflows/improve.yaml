description: Learn from recent runs of a workflow, and propose one improvement.
input:
  name: { type: string }
steps:
  look-back:
    role: operator
    skill: reflect
    brief: "Go through the reports and the memory of the workflow ${{ input.name }}, and find what most often went wrong."
  rework:
    role: author
    skill: iterate-workflow
    brief: Propose the one change that would help most, with change_propose.
  check:
    role: evaluator
    reviews: rework
