import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { parsePlainLine } from "../../runtime-shim/guard/shell/plain-lines.ts";
import { GROUPS } from "../../runtime-shim/guard/shell/programs/table.ts";
import { readShell } from "../../runtime-shim/guard/shell/shell.lazy.ts";
import { SPECIAL_CHECKS } from "../../runtime-shim/guard/shell/special/access.ts";
import { SPECIAL_LAUNCHES } from "../../runtime-shim/guard/shell/special/launch.ts";
import { isSpecial } from "../../runtime-shim/guard/shell/special/names.ts";
import { MANAGERS } from "../../runtime-shim/guard/shell/special/package-scripts.ts";
import { SPECIAL_READS } from "../../runtime-shim/guard/shell/special/reads.ts";
import { SPECIAL_WRITES } from "../../runtime-shim/guard/shell/special/writes.ts";
import { analyse, analyseQuickly } from "../../runtime-shim/guard/shell/walk.ts";
import { ENV, Project } from "../support/project.ts";

const lines = (text) => text.raw[0].trim().split(/\n */);
/** Each line is a pattern, an arrow and a command. */
const pairs = (text) => lines(text).map((line) => line.split(/ +=> /));

let root: string;
beforeAll(() => {
  const scripts = {
    release: "npm run build && npm publish",
    build: "tsc",
    loop: "npm run loop",
    preship: "git push",
    postversion: "git push --tags",
    ship: "echo",
    g: "git",
  };
  ({ root } = new Project(undefined, {
    "package.json": JSON.stringify({ scripts, workspaces: ["packages/*"] }),
    "packages/ui/package.json": JSON.stringify({ name: "@x/ui", scripts: { out: "cargo publish" } }),
    "src/a.ts": "",
    "docs/guide": "",
  }).commit());
  for (const args of [
    ["config", "alias.up", "push"],
    ["config", "alias.sync", "!git pull && git up"],
    ["branch", "docs"],
  ])
    execFileSync("git", args, { cwd: root, env: ENV });
});

const matches = (pattern, command, programs = {}) =>
  readShell(command, root, programs).calls.some((call) => call.mayMatch(pattern));
function accessOf(command) {
  const { calls, unresolved, writes } = readShell(command, root);
  const needed = calls.filter(({ needsRight }) => needsRight);
  if (unresolved.length + writes.length > 0 || needed.some(({ inspects, fetches }) => !inspects && !fetches))
    return "more";
  return needed.some(({ fetches }) => fetches) ? "fetch" : "read";
}

describe("a pattern", () => {
  test.each(pairs`
    git clean -f => git clean --force
    serverless remove => sls remove
    git clean --force -d => git clean -xdf
    git clean -f => git -C "$dir" clean . --forc
    git branch -D => git branch --delete --force x
    git push --force => git push origin +main
    git push --force => git push --force-with-lease
    git push --delete => git push origin :old
    git push origin main => git push -u origin main
    git push origin main => git push origin "$branch"
    git push => git up origin
    git push => git sync
    git push => git config alias.p push && git p
    git push => git push -o --help
    git push => git push --dry-run --no-dry-run
    git push => git submodule foreach git push
    git push => git rebase -x 'git push' main
    git push => npm run ship
    git push => npm version patch
    git push => npm run g -- push
    git push => python3 -c 'import os; os.system("git push")'
    git push => python -c "import subprocess; subprocess.run(['git', 'push'], check=True)"
    git push => node -e "require('child_process').execSync('cd a && git push')"
    git push => node -e "spawnSync('git', ['push'])"
    git push => ssh -p 22 build 'cd app; git push'
    git push => with-credentials prod -- git push
    git push => sudo --preserve-env -u me git push
    git restore --worktree => git checkout -- .
    git restore --worktree => git checkout src/a.ts
    git restore --worktree => git checkout HEAD~1 src
    git restore --worktree => git restore -SW .
    git commit --no-verify => git commit -anm x
    git commit --no-verify => git -c core.hooksPath=/dev/null commit
    mvn deploy => mvn clean deploy
    mvn deploy => ./mvnw -pl core deploy
    gradle publish => ./gradlew build publish
    twine upload => python3.12 -m twine upload dist/*
    twine upload => uv run --with twine twine upload x
    twine upload => pipx run twine upload x
    npm publish => dotenv -e .env.ci -- npm publish
    npm publish => npm run release
    npm publish => yarn release
    npm publish => cd src && pnpm run release
    npm publish => npm --tag test publish
    npm publish => npm publish --dry-run=false
    npm run release => yarn release
    cargo publish => npm run out -w @x/ui
    cargo publish => cargo +nightly publish
    yarn publish => yarn workspace ui publish
    docker push => podman --log-level debug push x
    terraform destroy => tofu -chdir=infra destroy
    terraform apply -destroy => terraform apply --destroy
    kubectl delete => kubectl -n prod delete pod x
    kubectl delete => kubectl delete pod x --dry-run=none
    prisma db push --force-reset => yarn prisma db push --force-reset
    rm -rf => rm --recursive -f x
    curl -X DELETE => curl --request delete localhost
    aws delete-* => aws --profile p ec2 delete-vpc
    psql "*drop table*" => echo 'DROP  TABLE a' | psql
    {psql,mysql} "*drop {table,database}*" => docker exec -it db mysql -e 'drop database a'
    ship --env prod => ship --env=prod
    ./deploy.sh => bash deploy.sh --help
    deploy.py => python scripts/deploy.py
  `)("%s matches %s", (pattern, command) => expect(matches(pattern, command)).toBe(true));

  test.each(pairs`
    git push => git -C "$dir" status
    git push => git push --help
    git push => git push -n
    git push => git stash push
    git push => git commit -m 'git push'
    git push => python -c "print('os.system(\"git push\")')"
    git push => npm run loop
    git push --force => git push --follow-tags
    git push --force => git push origin "$branch"
    git clean -f => git clean -fn
    git branch -D => git branch -d x
    git restore --worktree => git restore --staged x
    git restore --worktree => git checkout docs
    git restore --worktree => git checkout -b x main
    git restore --worktree => git checkout v1.2.3
    git restore --worktree => git checkout "$branch"
    git commit --no-verify => git commit -m -n
    npm publish => npm --prefix "$d" test
    npm publish => npm publish --dry-run
    npm publish => npm run build
    npm run release => npm run build release
    mvn deploy => mvn -pl deploy test
    terraform destroy => terraform destroy -help
    kubectl delete => kubectl delete pod x --dry-run=client
    curl -X DELETE => curl -X GET localhost/delete
    psql "*drop table*" => psql -c 'select 1'
    ship --env prod => ship --env=test
    gcloud delete => $python tool.py delete
  `)("%s does not match %s", (pattern, command) => expect(matches(pattern, command)).toBe(false));

  test("follows what a pack says of its own program", () => {
    const programs = { "shipit|si": { flags: "-e|--env= --plan", dryRun: "--plan", subcommands: { "deploy|d": {} } } };
    const commands = [
      "si -e prod d",
      "shipit deploy --env=prod",
      "shipit deploy -e prod --plan",
      "shipit deploy -e test",
    ];
    expect(commands.map((each) => matches("shipit deploy --env prod", each, programs))).toEqual([
      true,
      true,
      false,
      false,
    ]);
  });
});

test.each(lines`
  npm ls
  yq .name a.yaml
  git remote --verbose
  git ls-files | xargs rg -l x
  git diff --name-only | grep src | xargs sed -n 1,5p
  gawk '{print $1}' a
  awk '{ print $1 } END { if (NR > 1) print "a > b" }' a
  git diff $(git merge-base main HEAD)
  git -C "$dir" status
  git show "HEAD:$file"
  git config --global --list
  git branch --contains HEAD -vv
  git reflog main
  for f in src/*.ts; do sed -n 1p "$f"; done
  find . -name '*.ts' -exec sed -n 1p {} \;
  test -f "$x" && GIT_PAGER=cat git log
  tar tzf a.tgz; unzip -l a.zip; gzip -dc a.gz
  python3 -m pip list; python -m json.tool package.json
  npx tsc --noEmit; ./node_modules/.bin/eslint .
  cargo tree; go list ./...; docker compose ps; terraform validate
  sqlite3 a.db 'select * from t'
  date -d yesterday +%F
  java -version; ruby -v; anything --version; npm install --help
`)("%s only reads", (command) => expect(accessOf(command)).toBe("read"));

test.each(lines`
  gh issue view 12 --json title
  gh api repos/a/b/pulls
  npm view left-pad version
  curl -fsSL https://example.com | jq .
  wget -qO- example.com
  kubectl get pods -n x
  aws ec2 describe-instances
  git ls-remote origin
`)("%s only fetches", (command) => expect(accessOf(command)).toBe("fetch"));

test.each(lines`
  npm --tag ls publish
  npm audit fix
  npm version patch
  npm run build
  npm config set a b
  yq -i .a=1 a.yaml
  gawk -i inplace 1 a
  awk '{ x = "}"; print x > "out" }' a
  awk '/"/ { print $1 > "out" }' a
  awk '{ "touch x" | getline }' a
  git config --global user.name x
  git config --unset a.b
  git config a.b --list
  git config a.b --
  git clean -n --no-dry-run -f
  git stash -u
  git -c alias.x=status x
  tar xf a.tar
  tar -tf a.tar --to-command=x
  gzip a
  python -m json.tool a b
  python script.py
  npx cowsay --help
  npx eslint --fix .
  prettier --write .
  sqlite3 a.db 'select 1; drop table t'
  f=a; for i in 1 2; do sort $f a; f=-oout; done
  f=a; read f; sort $f a
  f="a$(echo ' -oout')"; sort $f
  git diff $(git rev-parse --output=x)
  gh api -f a=b repos/a/b/issues
  gh pr merge 1
  curl -d x localhost
  curl -X POST localhost
  curl -O localhost/a
  wget localhost
  aws s3 rm s3://a/list
  aws s3api get-object --bucket a --key b out
  gcloud compute instances delete list
  ./tool --help
`)("%s may do more than read", (command) => expect(accessOf(command)).toBe("more"));

test.each(pairs`
  git push => KEY=secret git -C x push https://me:secret@host/repo
  twine upload => twine upload -p secret
  dotnet nuget push => dotnet nuget push -k secret
  mvnw clean deploy => ./mvnw -Dkey=secret clean deploy
  own-tool => own-tool secret
`)("the verb is %s in %s", (verb, command) =>
  expect(readShell(command, root).calls.map((call) => call.verb)).toEqual([verb]),
);

test("a plain line is read just as the full parser reads it", () => {
  const pieces =
    String.raw`git push cat cd src rm -rf a=b x~1 'a b' "c;d" '' && || | ; > >> 2> < 2>&1 >&2 &1 1 2 out .env time xargs sh -c find . & ~ * # \\ ! ,`.split(
      " ",
    );
  const line = fc.array(fc.tuple(fc.constantFrom(...pieces), fc.constantFrom(" ", " ", " ", "", "\t")), {
    minLength: 1,
    maxLength: 7,
  });
  const plain = fc
    .sample(line, { seed: 3, numRuns: 20_000, unbiased: true })
    .map((each) => each.flat().join(""))
    .filter(parsePlainLine);
  const seen = (text) => {
    const { calls, reads, ...rest } = readShell(text, root);
    return JSON.stringify({ ...rest, calls, reads: reads.map(({ cwd, list }) => [cwd, list()]) });
  };
  expect(plain.length).toBeGreaterThan(1000);
  // A comment sends the same line to the full parser.
  expect(plain.filter((text) => seen(text) !== seen(`${text}\n#`))).toEqual([]);
});

test.each(["sls deploy", "gc -m x", "gci write ."])("in bash, %s is not the cmdlet that only reads", (command) => {
  expect(accessOf(command)).toBe("more");
});

describe("the parts that are loaded only when needed", () => {
  test("each program with a rule of its own is named as special", () => {
    const keys = [SPECIAL_CHECKS, SPECIAL_LAUNCHES, SPECIAL_READS, SPECIAL_WRITES].flatMap(Object.keys);
    const unnamed = [...keys, ...MANAGERS].filter((key) => {
      const [name, ...verbs] = key.split(" ");
      return !isSpecial({ name, verbs });
    });
    expect(unnamed).toEqual([]);
    expect(isSpecial({ name: "git", verbs: ["status"] })).toBe(false);
  });

  test("no two groups of the table name the same program", () => {
    const names = GROUPS.flatMap((group) => [...new Set(Object.keys(group()).flatMap((key) => key.split(/[\s|]+/)))]);
    expect(names.filter((name, index) => names.indexOf(name) !== index)).toEqual([]);
  });

  test.each(["git status --short && ls | head", "cd src; cat a.ts > /dev/null"])(
    "%s gets the same answer with no timer",
    (line) => expect(JSON.stringify(analyseQuickly(line, root, {}))).toBe(JSON.stringify(analyse(line, root, {}))),
  );

  test.each(["cat src/*", "ls; find . -delete", "ls && npm test", "ls | xargs cat", "unknown --help", "ls $(pwd)"])(
    "%s is worked out only under a timer",
    (line) => expect(analyseQuickly(line, root, {})).toBeUndefined(),
  );
});
