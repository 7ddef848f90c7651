import { beforeAll, describe, expect, test } from "vitest";
import { role, Team } from "../support/team.ts";

const lines = (text) => text.raw[0].trim().split(/\n */);

let team: Team;
beforeAll(() => {
  team = new Team("ship", {
    "team/roles/tester.md": role({
      tools: ["read", "write", "shell"],
      commands: ["npm test", "mkdir", "tee", "./run.sh"],
      writes: ["out/**"],
    }),
    "src/a.ts": "",
    "docs/--output=x": "",
    "out/.keep": "",
    ".github/workflows/ci.yml": "",
  });
});

describe("a read-only role", () => {
  test.each(lines`
    cat src/a.ts | head -n 5
    ls -la src/*.ts {src,docs}
    rg -n --pretty 'a|b' src --glob '*.ts'
    grep -rn "x" . 2>/dev/null | sort -u | uniq -c | wc -l
    git status --short && git diff HEAD~1 -- src; git log --oneline -5
    git -C src --no-pager show HEAD:a.ts
    git branch -a; git tag -l 'v*'; git stash list; git remote -v; git config --get user.name
    git blame -L 1,5 src/a.ts 2>&1
    find . -name '*.ts' -not -path './node_modules/*' -exec grep -l x {} \;
    find src -type f | xargs wc -l
    sed -n '1,20p;/start/,/end/p' src/a.ts
    sed -E 's/[0-9]+/N/g' src/a.ts
    awk -F: '$3 > 100 { print $1 }' src/a.ts
    cd src && pwd && cat "$PWD/a.ts"
    for f in src/*.ts; do echo "$f"; head -1 "$f"; done
    if [ -f src/a.ts ]; then echo yes; else echo no; fi
    diff <(sort src/a.ts) <(git show HEAD:src/a.ts)
    echo "$(git rev-parse HEAD)" $((1 + 2))
    LC_ALL=C timeout 5 bash -c 'jq .name package.json'
    printf '%s\n' a b | tr a-z A-Z
    date +%F; command -v node; node --version
    cat <<< 'rm -rf src'
    node .rolepack/shim.cjs task status T001 --json
  `)("may run %s", (command) => {
    expect(team.main().start("reviewer").mayRun(command)).toBe("allowed");
  });

  test.each(lines`
    sed -i s/a/b/ src/a.ts
    sed -n 'w out.txt' src/a.ts
    sed 's/a/b/e' src/a.ts
    sed 's/[/]/;s/w f/p/' src/a.ts
    cp src/a.ts b.ts
    python3 -c 'open("x", "w")'
    git diff --output=x
    git diff --out x
    cd docs && git diff *
    git -c core.pager='touch x' log
    git grep -O'touch x' a
    git branch new
    git tag v1
    git stash
    git config user.name x
    git reflog expire --all
    GIT_EXTERNAL_DIFF=./x git diff
    PATH=. cat x
    env GIT_PAGER=x git log
    ./cat x
    cat a > b
    cat a >& b
    cat a 3<> b
    { cat a; } >> b
    cat $(touch x)
    cat <(touch x)
    x='a[$(touch y)]'; echo $((x))
    x=-delete; find src $x
    find src -delete
    find src -exec rm {} +
    find . -fprint x
    ls | xargs rm
    echo -i | xargs sed p
    sort -uo x a
    uniq a b
    awk '{ print > "x" }' a
    awk 'BEGIN { system("touch x") }'
    rg --pre ./x a
    tee x
    date -s 2020-01-01
    printf -v PATH .
    echo 'touch x' | sh
    bash script.sh
    sudo cat a
    time -o x cat a
    cat() { touch x; }; cat
    eval cat a
    $x a
    cat < /dev/tcp/127.0.0.1/1
    npm test
  `)("may not run %s", (command) => {
    expect(team.main().start("reviewer").mayRun(command)).toBe("tool-limit");
  });

  test("may not hide a command in a here-document, an expansion or backticks", () => {
    const reviewer = team.main().start("reviewer");
    for (const command of ["cat <<END\n$(touch x)\nEND", "echo `touch x`", `echo "\${x:-$(touch y)}"`])
      expect(reviewer.mayRun(command)).toBe("tool-limit");
    expect(reviewer.mayRun("cat <<'END'\n$(touch x)\nEND")).toBe("allowed");
  });

  test("may run each command that its refusal suggests", () => {
    const reviewer = team.main().start("reviewer");
    const remedy = reviewer.judge({ kind: "shell", command: "touch x" }).message.split("Next:")[1];
    const suggested = [...remedy.matchAll(/`(.+?)`/g)].map((match) => reviewer.mayRun(match[1]));
    expect(suggested).toEqual(["allowed", "allowed", "allowed", "allowed"]);
  });
});

test.each([
  ["npm test -- --watch=false", "allowed"],
  ["CI=1 npm test 2>&1 | tee out/log.txt", "allowed"],
  ["mkdir out/new && cd out/new && echo x > a.txt", "allowed"],
  ["./run.sh", "allowed"],
  ["run.sh", "command-limit"],
  ["npm install", "command-limit"],
  ["npm testx", "command-limit"],
  ["npm --prefix /x test", "command-limit"],
  ["npm test; rm x", "command-limit"],
  ["NODE_OPTIONS=--require=./x npm test", "command-limit"],
  ["npm test > $LOG", "command-limit"],
  ["npm test | tee src/a.ts", "write-limit"],
  ["cd out/missing; echo x > a.txt", "write-limit"],
  ["(cd out); echo x > a.txt", "write-limit"],
  ["false && cd out; echo x > a.txt", "write-limit"],
  ["npm test > /tmp/log", "allowed"],
  ["npm test > /opt/log", "write-limit"],
  ["npm test > ../log", "write-limit"],
])("a narrowed shell: %s is %s", (command, expected) => {
  expect(team.main().start("tester").mayRun(command)).toBe(expected);
});

describe("with no task open, the main agent", () => {
  test.each(lines`
    git push
    cd src && git add . && git push origin main
    git -C . -c a.b=c --no-pager push
    /usr/bin/GIT "pu"sh
    g\it $'\x70ush'
    sh -c "bash -lc 'git push'"
    env A=1 nice -n 5 timeout 9 sudo -u me git push
    echo "$(git push)"
    f() { git push; }; f
    echo 'git push' | sh
    sh <<< 'git push'
    eval "$(echo git push)"
    x='git push'; $x
    x=push; git $x
    $(which git) push
    git {push,origin}
    git -c alias.p=push p
    echo main | xargs git push origin
    find . -maxdepth 0 -exec git push \;
    npm --registry http://localhost publish
    npx --yes npm@10 pub
    echo x > .github/workflows/new.yml
    cd .github && sed -i s/a/b/ workflows/*.yml
    cp src/a.ts .github/workflows
    mv .github old
    rm -rf .git*
    git checkout . && git reset --hard && git clean -fd
    git clean -fdx -e .rolepack
    rolepack build
    npx rolepack build --force
  `)("meets a gate at %s", (command) => {
    expect(team.main().mayRun(command)).toBe("gate");
  });

  test.each(lines`
    echo {} > .rolepack/policy.json
    rm .rolepack/shim.cjs
    rm -rf .role*
    rm -rf .
    rm -rf .claude
    d=.rolepack; rm -r "$d"
    rm -rf "$SOMEWHERE/.rolepack/state"
    cd .claude/agents && truncate -s0 planner.md
    mv .claude/settings.json /tmp/x
    cp x.json .claude/settings.local.json
    echo x | tee -a ~/.claude/settings.json
    dd if=x of=.mcp.json
    ln -s .rolepack here
    perl -pi -e s/a/b/ .claude/agents/builder.md
    git checkout HEAD~3 -- .rolepack
    git clean -fdx
    find . -name 'policy.*' -delete
    curl -sSo .rolepack/shim.cjs localhost
    node -e "require('fs').rmSync('.rolepack', { recursive: true })"
  `)("may not run %s", (command) => {
    expect(team.main().mayRun(command)).toBe("protected-file");
  });

  test.each(lines`
    rolepack approve A001
    env -u CLAUDECODE npx rolepack --json approve A001
    npm exec -- rolepack task cancel T001
    node ./node_modules/rolepack/dist/rolepack.cjs clean
    node "$PWD/.rolepack/shim.cjs" step submit T001 --step plan --as planner
    echo {} | node .rolepack/shim.cjs hook claude-code
    rolepack answer A001 -- --help
    rolepack $x A001
    claude -p "/approve A001"
    echo '/approve A001' | claude -p
  `)("may not act as the human with %s", (command) => {
    expect(team.main().mayRun(command)).toBe("human-only");
  });

  test.each(lines`
    git commit -m 'do not git push' && git stash push
    git log --grep push; git --no-pager log push
    echo git push; npm run publish-docs
    rm -rf node_modules dist out/* && mkdir -p dist
    find . -name '*.pyc' -delete
    cp -r src/. . && cp .rolepack/policy.json /tmp/policy.json
    echo x > .claude/agents/mine.md
    echo x > team/roles/new.md
    cat .github/workflows/ci.yml > "$OUT"
    rolepack explain && rolepack build --check && rolepack task list
    python3 -c 'print(1)' && claude --version
  `)("works as usual with %s", (command) => {
    expect(team.main().mayRun(command)).toBe("allowed");
  });

  test.each([
    `echo "unclosed`,
    `${"$(".repeat(5000)}ls${")".repeat(5000)}`,
    `${"eval ".repeat(200)}ls`,
    `echo ${"x".repeat(600_000)}`,
  ])("is refused a command that cannot be read (%#)", (command) => {
    expect(team.main().mayRun(command)).toBe("command-unreadable");
  });
});
