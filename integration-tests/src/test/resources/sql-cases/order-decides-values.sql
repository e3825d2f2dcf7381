-- Values that depend on the order of a merge join's rows, or of a user's sort, are those that Spark gives.
SET spark.sql.autoBroadcastJoinThreshold=-1;
CREATE TABLE l USING parquet AS SELECT /*+ COALESCE(1) */ * FROM VALUES (1, 9223372036854775807L, 0D), (3, 1L, double('-0.0')), (2, -1L, -1D), (0, 0L, double('-0.0')) t(k, v, d);
CREATE TABLE r USING parquet AS SELECT int(3 - id % 4) k, id n FROM range(0, 4, 1, 1);
-- runs: with a replay
SELECT sum(v), try_sum(v) FROM l JOIN r USING (k);
SELECT first(n), last(n) FROM l JOIN r USING (k);
SELECT max(d) FROM l JOIN r USING (k);
SELECT collect_list(n) FROM r LEFT JOIN l USING (k);
SELECT collect_list(struct(a.k, n)) FROM (SELECT nullif(k + 1, 2) k FROM l) a FULL JOIN (SELECT nullif(k, 3) k, n FROM r) b ON a.k = b.k;
-- runs: partly on Spark
SELECT first(n) FROM (SELECT a.k, b.n FROM l a FULL JOIN r b ON a.k = b.k AND a.v = b.n);
SELECT k, n FROM l JOIN r USING (k) LIMIT 2;
SELECT g, first(s) FROM (SELECT k % 2 g, string(k) s, n FROM r SORT BY g, n DESC) GROUP BY g;
