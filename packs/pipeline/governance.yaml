# Nothing is written outside a task, and every task goes through a reviewed plan.
requireTask: [deliver, solve]
maxConcurrent: 5
presets:
  publish: ask
