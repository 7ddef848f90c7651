description: Prepare a launch, with every public word checked before the user sees it.
level: 3
input:
  product: { type: string }
steps:
  position:
    role: marketing-chief
    brief: "Position this, and plan its launch: ${{ input.product }}"
    produces: ["work/marketing/*.md"]
  prepare:
    parallel:
      pieces:
        role: content-chief
        brief: Produce the launch pieces.
        produces: ["work/content/*.md"]
      accounts:
        role: sales-chief
        brief: Choose the first accounts, and draft what we would say to each.
  claims:
    role: legal-chief
    reviews: pieces
    advisory: true
  govern:
    role: governor
    reviews: prepare
  record:
    brief: Record the launch's bet and its stop rule (decision_record).
  publish:
    approval: Are these ready for you to publish?
    files: ["work/content/*.md"]
    onFail: prepare
