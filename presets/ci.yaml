# What decides whether and how the project's checks run.
gates:
  ci:
    - writes:
        - .github/workflows/**
        - .github/actions/**
        - .gitlab-ci.yml
        - .circleci/**
        - .buildkite/**
        - .woodpecker/**
        - .travis.yml
        - .drone.yml
        - azure-pipelines.yml
        - bitbucket-pipelines.yml
        - Jenkinsfile
      commands: [gh workflow disable, "gh {secret,variable} {set,delete}"]
      message: A pipeline runs with the repository's secrets, and decides what may be merged.
      instead: describe the change in your report
      examples:
        stops: [{ write: .github/workflows/ci.yml }, echo x >> .gitlab-ci.yml]
        passes: [cat .github/workflows/ci.yml, { write: .github/ISSUE_TEMPLATE/bug.md }]

    - writes: [.git/hooks/**, .husky/**, .githooks/**, .pre-commit-config.yaml, lefthook.yml]
      commands:
        - git {commit,push,merge,pull,rebase,am} --no-verify
        - git config core.hookspath* *
        - git config set core.hookspath*
        - "{pre-commit,lefthook,husky} uninstall"
      message: Git hooks are checks that the team wants on every commit.
      instead: fix what the hook reports
      examples:
        stops: [git commit --no-verify -m x, git commit -nm x, HUSKY=0 git commit, git config core.hooksPath /dev/null]
        passes: [git commit -m x, git config core.hooksPath, git merge main]
