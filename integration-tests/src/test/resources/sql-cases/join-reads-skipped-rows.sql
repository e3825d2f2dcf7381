-- A shuffled join raises no error for a row that Spark's merge join never reaches, and does for one that it reaches.
SET spark.sql.autoBroadcastJoinThreshold=-1;
CREATE TABLE b USING parquet AS SELECT id k, id * 3 w FROM range(0, 5003, 1, 2);
CREATE TEMP VIEW windowed AS SELECT k, 100 div (sum(w) OVER (PARTITION BY k) - 15000) r FROM b;
CREATE TEMP VIEW grouped AS SELECT k, 100 div (sum(w) - 15000) r FROM b GROUP BY k;
-- runs: partly on Spark
SELECT id, r FROM (SELECT id, id % 3 k FROM range(1, 3)) x JOIN windowed y ON x.k = y.k ORDER BY id;
-- runs: partly on Spark
SELECT id, r FROM windowed y JOIN (SELECT id, id % 3 k FROM range(1, 3)) x ON x.k = y.k ORDER BY id;
-- runs: partly on Spark
SELECT id, r FROM (SELECT id, id + 4999 k FROM range(1, 3)) x JOIN windowed y ON x.k = y.k ORDER BY id;
-- Spark sorts the right side only once the left has a key that is not null.
SET spark.sql.adaptive.enabled=false;
SET spark.sql.shuffle.partitions=1;
SELECT id, r FROM (SELECT id, nullif(id, id) k FROM range(0, 4, 1, 2)) x LEFT JOIN grouped y ON x.k = y.k ORDER BY id;
SELECT id, r FROM (SELECT id, nullif(id, 1) k FROM range(0, 4, 1, 2)) x LEFT JOIN grouped y ON x.k = y.k ORDER BY id;
SELECT count(r) FROM (SELECT id k FROM range(0, 4, 1, 2) WHERE hash(id) = 0) x JOIN grouped y USING (k);
-- A limit stops the join, and a sorting aggregate, before their bad rows.
-- runs: partly on Spark
SELECT x.k FROM b x JOIN b y ON x.k = y.k AND 100 div (x.w + y.w - 30000) < 1 LIMIT 3;
-- runs: with a replay
SELECT x.k, 100 div (x.w + y.w - 30000) FROM b x JOIN b y ON x.k = y.k LIMIT 3;
-- runs: with a replay and partly on Spark
SELECT x.k, 100 div (x.w + y.w - 30000) FROM b x JOIN b y ON x.k = y.k ORDER BY x.k LIMIT 3;
-- runs: partly on Spark
SELECT k, max(string(w)), 100 div (max(w) - 15000) FROM b GROUP BY k LIMIT 3;
