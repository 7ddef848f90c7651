gates:
  publish:
    commands: [git push]
