description: Turn something that you want done regularly into a proposed change to this pack.
input:
  wish: { type: string }
steps:
  understand:
    role: author
    skill: clarify
    brief: "Work out the job behind this wish, and sum it up for the user: ${{ input.wish }}"
  confirm:
    ask: "Is this the job? ${{ steps.understand.summary }}"
    choices: ["yes", adjust, stop]
  stopped:
    if: steps.confirm.choice == "stop"
    then: end
  agreed:
    if: steps.confirm.choice == "yes"
    then: design
  correct:
    ask: What should be different?
  revise:
    role: author
    skill: clarify
    brief: "Restate the job with this correction: ${{ steps.correct.choice }}"
  design:
    role: author
    skill: create-workflow
    brief: Design the workflow and what it needs, and propose all its files with change_propose.
    must: [Describe each step and each new right in your summary.]
    output:
      proposal: { type: string, description: "The proposal's id, such as A002." }
  check:
    role: evaluator
    reviews: design
    brief: "Judge the proposal ${{ steps.design.proposal }}. `rolepack change show` prints it, if you have a shell."
