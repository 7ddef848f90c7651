description: Decide a matter that crosses departments, on evidence that the governor has checked.
level: 3
input:
  question: { type: string }
steps:
  inquire:
    parallel:
      facts:
        role: research-chief
        brief: "Establish what is known: ${{ input.question }}"
      money:
        role: finance-chief
        brief: "Work out what it would cost and return: ${{ input.question }}"
      limits:
        role: legal-chief
        brief: "Find the limits that apply: ${{ input.question }}"
  propose:
    role: operations-chief
    brief: Join the three reports into one proposal, with owners and dates. Keep their disagreements visible.
    produces: ["work/operations/*.md"]
  govern:
    role: governor
    reviews: propose
  record:
    brief: Record the decision, its options and its assumptions (decision_record).
  commit:
    approval: Adopt this proposal?
    files: ["work/operations/*.md"]
    onFail: propose
