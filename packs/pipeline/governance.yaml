# Nothing is written outside a task, and every task goes through a reviewed plan.
requireTask: [deliver, solve]
maxConcurrent: 5
gates:
  publish:
    commands: [git push, gh pr merge, npm publish, cargo publish, twine upload, docker push]
