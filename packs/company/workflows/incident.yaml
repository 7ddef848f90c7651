description: Stop the harm of a live incident, mend its cause, and learn from it.
level: 4
input:
  symptom: { type: string }
steps:
  respond:
    parallel:
      contain:
        role: devops-engineer
        brief: "Stop the harm with a step that can be undone, and keep the evidence: ${{ input.symptom }}"
        output:
          dataExposed: { type: boolean }
      inform:
        role: customer-success
        brief: Draft a first notice that says only what is known.
  exposed:
    if: steps.contain.dataExposed
    then: duties
    else: repair
  duties:
    role: legal-adviser
    brief: Say whom we must notify of the exposed data, and by when.
  repair:
    role: tech-lead
    brief: Find the cause, and mend it with a test that failed before.
  checks:
    check: all
    onFail: repair
  accept:
    role: qa-engineer
    reviews: repair
  release:
    approval: Deploy the repair?
    grants: infrastructure
    onFail: repair
  deploy:
    role: devops-engineer
    brief: Deploy the repair, and lift the containment once the service is healthy.
  learn:
    role: operations-chief
    brief: Write the timeline, the cause and the changes that would prevent it, without blame.
    produces: ["work/operations/*.md"]
  attack:
    role: red-team
    reviews: learn
  record:
    brief: Record which preventive change is made first (decision_record).
