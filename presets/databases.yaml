# What deletes stored data, or changes a live schema.
gates:
  databases:
    - commands:
        - '{psql,mysql,sqlite3,duckdb,sqlcmd,cqlsh,clickhouse-client} "*drop {table,database,schema,keyspace,column,owned}*"'
        - '{psql,mysql,sqlite3,duckdb,sqlcmd,cqlsh,clickhouse-client} "*{truncate ,delete from}*"'
        - "{dropdb,dropuser}"
        - mysqladmin drop
        - pg_restore --clean
        - mongosh "*.{drop,dropDatabase,deleteMany,remove}(*"
        - mongorestore --drop
        - redis-cli {flushall*,flushdb*}
        - "{kafka-topics,kafka-topics.sh,kafka-consumer-groups,kafka-consumer-groups.sh} --delete"
        - "{kafka-delete-records,kafka-delete-records.sh}"
        - rabbitmqctl {delete_*,purge_queue,reset,force_reset}
        - etcdctl del
        - bq rm
        - restic {forget,prune}
        - borg {delete,prune}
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
        - flyway {clean,undo}
        - liquibase {drop*,rollback*}
        - knex migrate:{rollback,down}
        - sequelize db:{drop,migrate:undo*}
        - typeorm {schema:drop,migration:revert}
        - drizzle-kit push --force
        - mix ecto.{drop,reset,rollback}
        - dotnet ef database drop
        - supabase db reset
      message: This resets or migrates a database, and may drop its data.
      instead: write the migration, and let the user apply it
      examples:
        stops: [prisma db push --force-reset, npx prisma migrate reset, bin/rails db:drop, python manage.py flush]
        passes: [prisma generate, bin/rails db:migrate, python manage.py migrate]
