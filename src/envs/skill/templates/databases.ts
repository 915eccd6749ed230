import { template } from "./template.ts";

export const databases = {
  "database-tools": template({
    keywords:
      "database migration flyway liquibase alembic prisma orm drizzle schema-migration restore replication dba erd connection-pool rollback supabase",
    blueprint:
      "Mend a schema migration that loses data, and write its way back. The skill decides the order of adding, filling and dropping columns, and what is done with rows that cannot be converted.",
    inputs: {
      "dump.sql": "A SQLite schema with indexes, triggers and awkward rows",
      "up.sql": "The faulty migration",
    },
    deliver: {
      "up.sql": [
        "The mended migration",
        "command",
        "Right schema and rows on a hidden database, with foreign keys whole",
      ],
      "down.sql": ["Its reverse", "command", "Up and then down restores the hidden rows"],
    },
    constraints: [
      "Use Python's sqlite3; compare rows and constraints, not SQL text.",
      "Refuse dropping and refilling with the visible rows, and a lost index or trigger.",
    ],
  }),
  "nosql-databases": template({
    keywords:
      "nosql mongodb mongo redis dynamodb cassandra couchbase firestore elasticsearch neo4j cosmos-db cosmosdb key-value partition-key graph-database qdrant pinecone vector-database",
    blueprint:
      "Remodel related records into one key-value table that serves given access patterns. The skill decides the form of keys, what is embedded, and when a hot partition is split.",
    inputs: {
      "entities.json": "Customers, orders and items, with one very busy customer",
      "patterns.json": "Queries, their order and their read budgets",
      "store.py": "A store with key and prefix look-ups that counts reads",
    },
    deliver: {
      "model.py": [
        "Makes items and answers the queries",
        "command",
        "Right answers on hidden entities within the read budgets",
      ],
      "out/keys.csv": ["entity, partition key, sort key", "table", "The prescribed keys of the visible entities"],
    },
    constraints: [
      "Include numbers that sort wrongly as text.",
      "Refuse a full scan and a single partition; count reads with the checker's own store.",
    ],
  }),
  "sql-databases": template({
    keywords:
      "sql postgres postgresql mysql sqlite mariadb oracle-database t-sql query-optimization query-plan slow-query stored-procedure relational cte table-design",
    blueprint:
      "Correct a report query that counts rows twice, and index it. The skill decides the grain of each table, the meaning of NULL and of soft deletion, and the order of an index's columns.",
    inputs: {
      "shop.sql": "A SQLite schema with rows and two one-to-many links",
      "report.sql": "The wrong query",
    },
    deliver: {
      "report.sql": ["The corrected query", "command", "The expected rows on hidden databases"],
      "indexes.sql": ["At most two indexes", "command", "The query plan searches the large table by index"],
    },
    constraints: [
      "Judge speed by the plan, never by the clock; include ties and empty groups.",
      "Refuse literal rows, and a DISTINCT that merges equal amounts.",
    ],
  }),
};
