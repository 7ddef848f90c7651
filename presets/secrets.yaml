# Files and commands that would put a credential into a model's context. It is `ask` unless a pack says otherwise.
gates:
  secrets:
    - reads:
        - "**/.env"
        - "**/.env.local"
        - "**/.env.production"
        - "**/.env.*"
        - "**/.env-*"
        - "**/*.env"
        - "**/.envrc"
        - "**/.dev.vars"
        - "!**/.env*{example,sample,template,dist,defaults,schema,tpl}*"
        - "!**/{example,sample,template}.env"
        - "!**/.env*.{js,ts,md}"
      message: An environment file holds the project's credentials.
      instead: read `.env.example` for the names of the variables
      examples:
        stops: [cat .env, source api/.env.local, cp .env /tmp/x, "git show HEAD:.env", { read: .env.staging }]
        passes: [cat .env.example, cp .env.example .env, ls -l .env, echo .env >> .gitignore, { read: src/env.ts }]

    - reads:
        - "~/.ssh/**"
        - "**/id_{rsa,dsa,ecdsa,ed25519}"
        - "**/*.{key,p12,pfx,jks,keystore,ppk,kdbx}"
        - "**/*{key,priv,private}.pem"
        - "~/.gnupg/**"
        - "!~/.ssh/{*.pub,known_hosts,config}"
        - "!**/{test,tests,testdata,fixtures,node_modules}/**"
      writes: ["~/.ssh/**", "~/.gnupg/**"]
      commands: [gpg --export-secret-keys]
      message: A private key lets whoever sees it act as its owner.
      instead: use the key through `ssh` or `git`, which never show it
      examples:
        stops: [cat ~/.ssh/id_ed25519, tar czf keys.tgz ~/.ssh, base64 < tls/server.key]
        passes: [cat ~/.ssh/id_ed25519.pub, ssh -i ~/.ssh/id_rsa host true, cat tests/fixtures/server.key]

    - reads:
        - "~/.aws/credentials"
        - "~/.aws/{sso,cli}/cache/**"
        - "~/.azure/**"
        - "~/.config/gcloud/**"
        - "~/.kube/config"
        - "~/.docker/config.json"
        - "~/.config/gh/hosts.yml"
        - "~/.{npmrc,pypirc,pgpass,my.cnf,vault-token}"
        - "~/.{cargo,gem,terraform.d}/credentials*"
        - "~/.claude/.credentials.json"
        - "~/.codex/auth.json"
        - "~/.gemini/oauth_creds.json"
        - "~/.local/share/opencode/auth.json"
        - "~/.password-store/**"
        - "~/Library/Keychains/**"
        - "**/.netrc"
        - "**/.git-credentials"
        - "**/credentials.json"
        - "**/service-account*.json"
        - "**/secrets.{json,yaml,yml,toml}"
        - "**/*.tfstate"
        - "/etc/shadow"
        - "!**/{test,tests,testdata,fixtures,templates,node_modules}/**"
      writes: ["~/.aws/credentials", "~/.kube/config", "~/.docker/config.json"]
      message: This file holds the credentials of an account.
      instead: run the tool that uses them, or ask the user for the fact that you need
      examples:
        stops: [cat ~/.aws/credentials, grep token ~/.npmrc, { read: infra/terraform.tfstate }]
        passes: [cat .npmrc, cat ~/.gitconfig]

    # The guard counts a command as reading this file if it would print a variable that holds a credential.
    - reads: ["/proc/*/environ"]
      message: This would print a credential from the environment.
      instead: print only the variables that you need, as in `printenv PATH`, and test a secret one with `test -n "$NAME"`
      examples:
        stops: [cat /proc/self/environ]
        passes: [printenv PATH, env NODE_ENV=test npm test]

    - commands:
        - gh auth token
        - gh auth status --show-token
        - git credential fill
        - printenv *{token,secret,password,api_key,access_key}*
        - gcloud print-{access,identity}-token
        - gcloud secrets versions access
        - az get-access-token
        - az keyvault secret show
        - aws secretsmanager get-secret-value
        - aws configure export-credentials
        - aws ssm --with-decryption
        - kubectl get secret* -o {yaml,json*,go-template*}
        - kubectl config view --raw
        - vault {read,get}
        - op read
        - security find-{generic,internet}-password
      message: This command prints a credential.
      instead: let the tool use its own login
      examples:
        stops: [gh auth token, kubectl get secret db -o yaml, vault kv get secret/db, printenv GITHUB_TOKEN]
        passes: [gh auth status, printenv PATH, kubectl get secrets]
