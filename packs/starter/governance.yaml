# An agent needs your approval for each of these, whether or not a task is open.
# `rolepack explain` lists what each preset holds. Write `deny` to forbid it outright, or `off` to drop it.
presets:
  secrets: ask
  destructive: ask
  publish: ask
  ci: ask
