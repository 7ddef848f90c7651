maxConcurrent: 4
presets:
  publish: ask
  infrastructure: ask
  ci: ask
# A gate knows only what it lists. Add the commands and the MCP servers that you use, under the names you gave them.
gates:
  publish:
    tools: [mcp:wordpress, mcp:twitter, mcp:linkedin]
  credentials:
    commands:
      [
        gh auth,
        gh secret,
        npm login,
        npm token,
        docker login,
        aws configure,
        aws iam,
        gcloud auth,
        ssh-keygen,
        vault,
        op,
      ]
    writes: ["**/.env", "**/.env.*", "!**/.env.example", "**/*.pem", "**/*.key"]
  money:
    commands: [stripe]
    tools: [mcp:stripe, mcp:paypal, mcp:alpaca]
  outside-contact:
    commands: [mail, sendmail, gh issue create, gh issue comment, gh pr create, gh pr comment]
    tools: [mcp:gmail, mcp:slack, mcp:twilio]
guards:
  - to: completed
    when: task.level >= 3
    require: task.steps.exists(s, s.role == "governor" && s.verdict == "approve")
    message: From level 3, the governor must approve the work (step_assign with `reviews`).
