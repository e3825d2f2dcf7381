-- Rows that are already partitioned by some of the keys need one aggregate, not a partial and a final one.
CREATE TABLE t USING parquet AS SELECT int(id % 7) k, IF(id % 5 = 0, NULL, id) n, double(id % 3 - 1) * 0 zero, CAST(id * 9e35 AS DECIMAL(38, 0)) big FROM range(0, 100, 1, 2);
CREATE TEMP VIEW p AS SELECT /*+ REPARTITION(2, k) */ * FROM t;
SELECT k, zero, count(*), sum(n) FILTER (WHERE n > 9), avg(n), min(n) + max(n) FROM p GROUP BY k, zero;
SELECT DISTINCT k, n % 2 FROM p;
SELECT k, count(DISTINCT n % 4), max(n) FROM p GROUP BY k;
SELECT k, sum(big) FROM p GROUP BY k;
SET spark.sql.ansi.enabled = false;
-- runs: with a replay
SELECT k, sum(big) FROM p GROUP BY k;
