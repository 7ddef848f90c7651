import { beforeAll, describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { compile } from "../../index.ts";
import { Project } from "../support/project.ts";
import { Team } from "../support/team.ts";

const lines = (text) => text.raw[0].trim().split(/\n */);
const split = (line) => /^(\S+) (.+)$/.exec(line).slice(1);

describe("with the default presets and a gate of the project's", () => {
  let team: Team;
  beforeAll(() => {
    const commands = ["npx prisma migrate", "bash deploy.sh", "python -m twine upload", "du ~", "sudo apt install"];
    team = new Team("minimal", {
      "team/governance.yaml": { gates: { own: { commands } } },
      ".gitignore": ".env\n",
      ".env": "API_KEY=hunter2\n",
    }).commit();
  });

  test.each(lines`
    gate pnpm exec prisma migrate dev
    gate ./deploy.sh
    gate twine upload a.whl
    gate du -s "$HOME/"
    allowed apt install a
    allowed npx prisma generate
    gate rm -f .git/HEAD
    gate mv .git /tmp/old
    gate rm ~/.bashrc
    gate echo a > ~/.bashrc
    gate unlink /etc/hosts
    allowed echo a >> ~/.bashrc
    allowed mv ~/Downloads/logo.png .
    allowed rm /elsewhere/repro.py ~/.cache/a .git/index.lock
    gate python -c "import os; os.remove('/etc/hosts')"
    gate python -c "import shutil; p = '/srv/data'; shutil.rmtree(p)"
    gate python -c "import shutil; shutil.rmtree(path='/s' + 'rv')"
    gate git -c clean.requireforce=false clean
    gate perl -e 'qx(git reset --hard)'
    allowed python -c "import shutil, tempfile; d = tempfile.mkdtemp(); shutil.rmtree(d)"
    allowed python -c "a = ['/etc/hosts']; a.remove('/etc/hosts')"
    gate tmux new -d 'git reset --hard'
    gate git show HEAD:src/a.ts > src/a.ts
    allowed git show HEAD:src/a.ts > /tmp/a.ts
    gate find /srv -type f | xargs rm
    allowed find . -name '*.pyc' | xargs rm
    gate git-clean -fd
    gate echo Z2l0IHN0YXNoIGNsZWFy | base64 -d | sh
    gate gcloud auth $action
    allowed gcloud config set project $name
    allowed python -m venv .env
    allowed yq .env compose.yaml
    gate yq .a .env
    gate grep -ri api_key .
  `)("%s", (line) => {
    const [expected, command] = split(line);
    expect(team.main().mayRun(command)).toBe(expected);
  });

  test.each(lines`
    allowed awk '/a/ { print $1 "/" $2/3 } END { if (n > 1) print n }' a
    tool-limit awk '/"/ { print $1/2 > "b" }' a
    tool-limit awk '{ print /;/ > "b" }' a
    allowed sed ':a;N;$!ba;s/\n/ /g' a
    tool-limit sed ':a;w b' a
    allowed jar tf a.jar
    tool-limit jar xf a.jar
    allowed sysctl kernel.ostype
    tool-limit sysctl vm.swappiness=1
    allowed git show $(git log -1 --format=%H)
    tool-limit git show $(git log -1 --format=%s)
    allowed sqlite3 a.db 'with a as (select 1) select * from a'
    tool-limit sqlite3 a.db 'with a as (select 1) delete from b'
  `)("for a reader: %s", (line) => {
    const [expected, command] = split(line);
    expect(team.as("checker").mayRun(command)).toBe(expected);
  });
});

test("lint refuses each entry that can never match, and none that can", () => {
  const codesFor = (own) =>
    compile(new Project("minimal", { "team/governance.yaml": stringify({ gates: { own } }) }).root).diagnostics.map(
      ({ code }) => code,
    );
  const commands = ["git psh", "kubectl delte", "git push --forse", "git push.*", "^git push", "/git push/"];
  const reads = [".env$", "^secrets"];
  expect(codesFor({ commands, reads, when: "1 == 2" })).toEqual(Array(9).fill("rule-unmatchable"));
  const sound = ["helm pull", "docker load", "git push --follow-tags", "git push:*", "mkfs.*", "/opt/bin/deploy a/"];
  expect(codesFor({ commands: sound, reads: ["routes/$id.tsx"] })).toEqual([]);
});
