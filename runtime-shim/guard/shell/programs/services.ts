/** Containers, clouds and databases. */
import type { Program, Programs } from "../../../../core/program.ts";
import { ACTS, FETCHES, REPORTS } from "./common.ts";

const DRY: Program = { ...ACTS, dryRun: "--dry-run" };
const IN_CONTAINER: Program = {
  flags: `-e|--env= --env-file= -u|--user= -w|--workdir= -v|--volume= -p|--publish= --name= --network= --entrypoint=
    --mount= --platform= -c|--container= -i|--interactive -t|--tty -T -d|--detach --rm`,
  runs: { skip: 1, remote: true },
};
const REMOVES: Program = { ...ACTS, flags: "-f|--force -v|--volumes -a|--all" };
const PUSHES_IMAGE: Program = { ...ACTS, flags: "--push -t|--tag= -f|--file=" };
const DOCKER_OBJECT: Program = {
  subcommands: {
    "ls|list|ps inspect logs history top port diff stats df info show": REPORTS,
    "rm|remove prune kill stop reset leave": REMOVES,
    "push create": ACTS,
    build: PUSHES_IMAGE,
    "exec run": IN_CONTAINER,
  },
};
const COMPOSE: Program = {
  flags: "-f|--file= -p|--project-name= --profile= --env-file= --project-directory=",
  dryRun: "--dry-run",
  subcommands: {
    "ps ls images top port version": REPORTS,
    logs: { ...REPORTS, flags: "-f|--follow" },
    config: { ...REPORTS, unless: "-o --output" },
    "down rm": { ...REMOVES, flags: `${REMOVES.flags} --rmi=` },
    "up build push pull start stop restart kill": ACTS,
    "exec run": IN_CONTAINER,
  },
};
/** These nest their subcommands to any depth, and name the action last. */
const CLOUD: Program = { ...FETCHES, help: "-h", dryRun: "--dry-run --dryrun --what-if" };

export function servicePrograms(): Programs {
  return {
    "docker|podman|nerdctl": {
      leadingFlags: "-H|--host= -c|--context= --config= -l|--log-level= -v|--version",
      subcommands: {
        "ps images inspect logs history top port diff stats info version": REPORTS,
        search: FETCHES,
        "container image volume network system builder buildx context manifest service stack node secret pod swarm machine config":
          DOCKER_OBJECT,
        compose: COMPOSE,
        "rm rmi kill stop": REMOVES,
        "push pull login tag start restart cp": ACTS,
        build: PUSHES_IMAGE,
        "exec run": IN_CONTAINER,
      },
    },
    "docker-compose|podman-compose": COMPOSE,
    "kubectl|oc": {
      flags:
        "-n|--namespace= --context= --kubeconfig= --cluster= -l|--selector= -o|--output= -A|--all-namespaces --all",
      help: "-h",
      dryRun: "--dry-run",
      subcommands: {
        "get describe logs top explain events diff api-resources api-versions version": FETCHES,
        "cluster-info": { ...FETCHES, maxOperands: 0 },
        config: { subcommands: { "view current-context get-contexts get-clusters": REPORTS } },
        auth: { subcommands: { "can-i whoami": FETCHES } },
        rollout: { subcommands: { "status history": FETCHES, "restart undo pause resume": ACTS } },
        "apply create delete replace patch edit scale set drain cordon taint label annotate expose": {
          ...ACTS,
          flags: "-f|--filename=",
        },
        exec: IN_CONTAINER,
      },
    },
    helm: {
      flags: "-n|--namespace= --kube-context= -f|--values=",
      help: "-h",
      dryRun: "--dry-run",
      unless: "--output-dir --post-renderer",
      subcommands: {
        "template lint version env": REPORTS,
        "list|ls status history get show|inspect search": FETCHES,
        repo: { subcommands: { "list|ls": REPORTS } },
        "install upgrade rollback uninstall|delete|del|un push": ACTS,
      },
    },
    "terraform|tofu|terragrunt": {
      singleDash: true,
      flags: "-chdir=cwd -var= -var-file= -target= -v|-version|--version",
      help: "-h -help",
      subcommands: {
        "show output validate version graph": REPORTS,
        providers: { ...REPORTS, maxOperands: 0 },
        fmt: { ...REPORTS, needs: "-check" },
        plan: { ...FETCHES, unless: "-out -generate-config-out" },
        state: { subcommands: { "list show pull": FETCHES, "rm mv push replace-provider": { dryRun: "-dry-run" } } },
        workspace: { subcommands: { "list show": REPORTS, "delete new select": ACTS } },
        "init apply destroy import taint force-unlock run-all run": ACTS,
      },
    },
    pulumi: {
      flags: "-s|--stack= -C|--cwd=cwd",
      dryRun: "--preview-only",
      subcommands: {
        "preview whoami": FETCHES,
        "up|update destroy|down": ACTS,
        "stack state": { subcommands: { "ls output": FETCHES, "rm delete": ACTS } },
      },
    },
    "cdk|aws-cdk cdktf sam serverless|sls": {
      subcommands: { "deploy destroy delete remove": ACTS, "list|ls diff info": FETCHES },
    },
    "ansible-playbook": { ...ACTS, flags: "-C|--check", dryRun: "-C --syntax-check --list-tasks --list-hosts" },
    aws: { ...CLOUD, flags: "--profile= --region= --output= --query= --endpoint-url=" },
    gcloud: { ...CLOUD, flags: "--project= --zone= --region= --format= --filter=" },
    az: { ...CLOUD, flags: "-g|--resource-group= -n|--name= -o|--output= --query= --subscription=" },
    "doctl hcloud eksctl": CLOUD,
    gsutil: {
      flags: "-m",
      subcommands: { "ls du stat cat": FETCHES, "rm rb cp mv": ACTS, rsync: { flags: "-d -r -n", dryRun: "-n" } },
    },
    rclone: {
      flags: "-n|--dry-run",
      dryRun: "-n",
      subcommands: { "ls lsd lsl size": FETCHES, "sync delete deletefile purge move copy": ACTS },
    },
    "vercel netlify fly|flyctl wrangler firebase heroku railway supabase": { ...DRY, help: "-h" },
    [`vault op consul nomad argocd flux velero helmfile kops kubeadm minikube kind k3d istioctl vagrant
    atmos kamal modal oci linode-cli scw ibmcloud openstack databricks fastly stripe circleci azcopy mc s3cmd s5cmd b2
    turso pscale neonctl|neon influx nats rabbitmqadmin rpk etcdctl restic borg kopia bq ansible`]: DRY,
    psql: {
      ...ACTS,
      flags: "-c|--command= -f|--file=read -d|--dbname= -h|--host= -U|--username= -p|--port= -V|--version",
    },
    "mysql|mariadb": { ...ACTS, flags: "-e|--execute= -h|--host= -u|--user= -D|--database= -P|--port= -V|--version" },
    "mysqladmin dropdb dropuser mongosh|mongo duckdb sqlcmd cqlsh clickhouse-client|clickhouse pgcli mycli litecli usql sqlplus snow snowsql cockroach trino":
      ACTS,
    "sqlite3|sqlite": {
      singleDash: true,
      access: "read",
      operands: "read text",
      only: "-readonly -header -column -json -csv -line -box -table",
    },
    pg_restore: { ...ACTS, flags: "-c|--clean -d|--dbname=" },
    mongorestore: { ...ACTS, dryRun: "--dryRun" },
    "redis-cli|valkey-cli": { ...ACTS, flags: "-h= -p= -n= -a= -u=" },
    prisma: {
      flags: "--schema=",
      help: "-h",
      subcommands: {
        "validate version": REPORTS,
        db: { subcommands: { "push pull seed execute": ACTS } },
        migrate: { subcommands: { status: FETCHES, "dev deploy reset resolve": ACTS } },
      },
    },
    "rails artisan manage.py|django-admin|django alembic flyway liquibase knex sequelize|sequelize-cli typeorm drizzle-kit mix goose dbmate diesel sqlx migrate wp console":
      ACTS,
  };
}
