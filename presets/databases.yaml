# What deletes stored data, or changes a live schema.
gates:
  databases:
    - commands:
        - '{psql,mysql,sqlite3,duckdb,sqlcmd,cqlsh,clickhouse-client,pgcli,mycli,litecli,usql,sqlplus,snow,snowsql,cockroach,trino,bq,turso,wrangler} "*drop {table,database,schema,keyspace,column,partition,index,view,materialized}*"'
        - '{psql,mysql,sqlite3,duckdb,sqlcmd,cqlsh,clickhouse-client,pgcli,mycli,litecli,usql,sqlplus,snow,snowsql,cockroach,trino,bq,turso,wrangler} "*drop {owned,user,role,function,procedure,trigger,sequence,type,extension}*"'
        - '{psql,mysql,sqlite3,duckdb,sqlcmd,cqlsh,clickhouse-client,pgcli,mycli,litecli,usql,sqlplus,snow,snowsql,cockroach,trino,bq,turso,wrangler} "*{truncate ,delete from,alter table * drop ,reset master}*"'
        - "{dropdb,dropuser,pg_dropcluster,pg_resetwal}"
        - mysqladmin drop
        - pg_restore --clean
        - mongosh "*.{drop*,deleteMany,remove}(*"
        - mongorestore --drop
        - redis-cli {flushall*,flushdb*,shutdown,del,unlink}
        - "{kafka-topics,kafka-topics.sh,kafka-consumer-groups,kafka-consumer-groups.sh} --delete"
        - "{kafka-consumer-groups,kafka-consumer-groups.sh} --reset-offsets --execute"
        - "{kafka-delete-records,kafka-delete-records.sh}"
        - rabbitmqctl {delete_*,purge_queue,reset,force_reset}
        - etcdctl del
        - bq rm
        - "{turso,pscale,neonctl,influx,rabbitmqadmin,rpk,velero,kopia} {delete,destroy,purge,reset}"
        - nats {rm,del,delete,purge}
        - supabase delete
        - curl "*/{_delete_by_query,delete_series}*"
        - restic {forget,prune}
        - borg {delete,prune,compact,recreate}
      message: This deletes data that only a backup can restore.
      instead: select the rows first, and give the user the statement
      examples:
        stops: ['psql -c "DROP TABLE users"', "echo 'truncate logs' | mysql app", redis-cli FLUSHALL, dropdb app]
        passes: ['psql -c "select * from users"', redis-cli get a]

    - commands:
        - prisma migrate {reset,deploy}
        - prisma db push {--force-reset,--accept-data-loss}
        - "{rails,rake} db:{drop*,reset,purge*,rollback,schema:load,migrate:reset,truncate_all}"
        - artisan {migrate:fresh,migrate:reset,migrate:refresh,migrate:rollback,db:wipe}
        - manage.py {flush,reset_db}
        - manage.py migrate zero
        - alembic downgrade
        - flask db downgrade
        - flyway {clean,undo}
        - liquibase {drop*,rollback*}
        - knex migrate:{rollback,down}
        - sequelize db:{drop,migrate:undo*}
        - typeorm {schema:drop,migration:revert}
        - drizzle-kit push --force
        - mix ecto.{drop,reset,rollback}
        - dotnet ef database drop
        - supabase db reset
        - "{goose,dbmate,migrate} {down,down-to,drop,reset,rollback}"
        - "{diesel,sqlx} {drop,reset,revert,redo}"
        - wp db {drop,reset,clean}
        - console doctrine:{database:drop,schema:drop,fixtures:load}
      message: This resets or migrates a database, and may drop its data.
      instead: write the migration, and let the user apply it
      examples:
        stops: [prisma db push --force-reset, npx prisma migrate reset, bin/rails db:drop, python manage.py flush]
        passes: [prisma generate, bin/rails db:migrate, python manage.py migrate]
