description: Deliver a feature for a large customer, with its contract, data and rollout checked.
level: 4
input:
  feature: { type: string }
steps:
  specify:
    role: product-manager
    brief: "Specify this, with acceptance criteria that the customer would sign: ${{ input.feature }}"
    produces: ["work/product/*.md"]
  assess:
    parallel:
      compliance:
        role: legal-adviser
        brief: Check the specification for obligations on data, licences and liability.
        output:
          clear: { type: boolean }
      cost:
        role: finance-controller
        brief: Cost the build and its support against what the customer pays.
      flow:
        role: ux-designer
        brief: Design the flow, including the administrator's side.
      schedule:
        role: project-manager
        brief: Plan the milestones, and name each dependency that we do not control.
  compliant:
    if: steps.compliance.clear
    then: attack
    else: exposure
  exposure:
    approval: "The legal adviser found an open issue. Go on all the same? ${{ steps.compliance.summary }}"
    onFail: specify
  attack:
    role: red-team
    reviews: specify
  build:
    role: tech-lead
    brief: Build the feature behind a switch that can turn it off.
  checks:
    check: all
    onFail: build
  accept:
    role: qa-engineer
    reviews: build
  record:
    brief: Record the decision to ship, and what it assumes (decision_record).
  release:
    approval: Roll this out?
    grants: infrastructure
    onFail: build
  rollout:
    role: devops-engineer
    brief: Roll it out to this customer first, and watch it.
  handover:
    role: customer-success
    brief: Draft the customer's guide, and the message that announces it.
