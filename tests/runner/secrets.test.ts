import { expect, test } from "vitest";
import { compile } from "../../index.ts";
import { mask } from "../../runner/secrets.ts";
import { Project } from "../support/project.ts";

test("a credential in any variable is masked, and a setting is not", () => {
  const { ir } = compile(new Project("minimal").root);
  const long = "q7w8e9r0t1y2u3i4o5";
  const env = {
    GITHUB_TOKEN: `a${long}`,
    DATABASE_URL: `postgres://app:b${long}@db/app`,
    POSTGRES_PASSWORD: "postgres",
    SSH_AUTH_SOCK: "/run/user/1000/agent.sock",
    GIT_COMMIT: `c${long}`,
  };
  expect(mask({ ir, env }, Object.values(env).join(" ")).split(" ")).toEqual([
    "***",
    "postgres://app:***@db/app",
    ...Object.values(env).slice(2),
  ]);
});
