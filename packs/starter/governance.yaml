# An agent needs your approval for each of these, whether or not a task is open.
gates:
  publish:
    commands: [git push, gh pr merge, gh release create, npm publish, cargo publish, twine upload, docker push]
  pipeline:
    writes: [".github/workflows/**", ".gitlab-ci.yml"]
