description: Write failing tests, have them reviewed, then make them pass.
input:
  goal: { type: string }
steps:
  tests:
    role: builder
    brief: "Write the tests for this, and nothing else: ${{ input.goal }}"
    must:
      - Keep the tests in files apart from the code that they test. They are frozen once they are approved.
      - Run the project's formatter and linter on them now, since that cannot be done later.
    mustNot: [Write or change the code under test.]
  failing:
    check: test
    expect: failure
    onFail: tests
  tests-review:
    role: reviewer
    reviews: tests
    brief: Decide whether these tests describe the goal, and fail only because it is not met yet.
  build:
    role: builder
    brief: Write the code that makes the approved tests pass.
  checks:
    check: all
    onFail: build
  build-review:
    role: reviewer
    reviews: build
    brief: Decide whether the code meets the goal in general, and not only the cases in the tests.
