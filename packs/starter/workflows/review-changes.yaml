description: Check and review uncommitted changes made with no task open.
level: 1
since: head
input:
  intent: { type: string, default: Not stated. Work it out from the changes. }
steps:
  checks:
    check: all
    onFail: repair
  review:
    role: reviewer
    reviews: changes
    brief: "Decide whether these changes are right and complete. Their intent: ${{ input.intent }}"
    onFail: repair
    next: end
  repair:
    role: builder
    brief: Mend what the checks or the reviewer found, and leave the rest of the changes as they are.
    next: checks
