# An agent needs your approval for each of these, whether or not a task is open.
gates:
  publish:
    commands:
      - git push
      - gh pr merge
      - gh release create
      - npm publish
      - pnpm publish
      - cargo publish
      - twine upload
      - uv publish
      - gem push
      - mvn deploy
      - dotnet nuget push
      - docker push
  discard:
    commands: [git reset --hard, git clean -f, git stash drop, git stash clear]
  pipeline:
    writes: [".github/workflows/**", .gitlab-ci.yml, ".circleci/**", Jenkinsfile]
