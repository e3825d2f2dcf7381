-- A seeded sample of a union picks Spark's rows, although from Spark 4.2 on its seed depends on how the union's code is generated.
CREATE TABLE t USING parquet AS SELECT id, string(id) s FROM range(0, 200, 1, 2);
CREATE TEMPORARY VIEW two AS SELECT * FROM t WHERE id % 2 = 0 UNION ALL SELECT * FROM t WHERE s > '5';
SELECT * FROM two TABLESAMPLE (30 PERCENT) REPEATABLE (5);
SELECT * FROM (SELECT * FROM two WHERE id + length(s) > 9) TABLESAMPLE (30 PERCENT) REPEATABLE (5);
SELECT s, count(*) FROM two TABLESAMPLE (50 PERCENT) REPEATABLE (7) GROUP BY s;
-- Spark's own cache gives rows for a string column, as a JSON scan does.
CREATE TABLE plain USING json AS SELECT id, string(id) s FROM range(0, 200, 1, 1);
CREATE TABLE cached USING json AS SELECT id, string(id) s FROM range(0, 200, 1, 1);
CACHE TABLE cached;
-- runs: on Spark
SELECT * FROM (SELECT * FROM cached UNION ALL SELECT * FROM cached) TABLESAMPLE (30 PERCENT) REPEATABLE (5)
  ==> SELECT * FROM (SELECT * FROM plain UNION ALL SELECT * FROM plain) TABLESAMPLE (30 PERCENT) REPEATABLE (5);
