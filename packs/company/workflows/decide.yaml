description: Make a business decision, from evidence to an attacked and approved recommendation.
level: 3
input:
  question: { type: string }
steps:
  evidence:
    parallel:
      market:
        role: researcher
        brief: "Find the facts that bear on this: ${{ input.question }}"
      numbers:
        role: data-analyst
        brief: "Say what our own figures show about this, or that there are none: ${{ input.question }}"
  options:
    role: strategist
    brief: Lay out the options, and recommend one.
    produces: ["work/strategy/*.md"]
  attack:
    role: red-team
    reviews: options
  record:
    brief: Record the decision with its options and assumptions (decision_record).
  commit:
    approval: Go ahead with this recommendation?
    files: ["work/strategy/*.md"]
    onFail: options
