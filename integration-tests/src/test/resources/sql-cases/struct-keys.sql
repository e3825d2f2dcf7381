-- A struct is a key like any other. A null struct differs from a struct of nulls, and inside a struct a null equals a null and sorts first.
CREATE TABLE t USING parquet AS SELECT id,
  IF(id % 11 = 0, NULL, named_struct('a', nullif(int(id % 3), 2), 's', elt(int(id % 4) + 1, '', 'x', 'é', NULL),
    'inner', IF(id % 5 = 0, NULL, named_struct('d', element_at(array(0D, double('-0.0'), double('NaN'), NULL, -1D, 1D, 0D), int(id % 7) + 1), 'm', nullif(CAST(id % 2 AS DECIMAL(30, 2)), 1))))) k,
  named_struct('n', nullif(CAST(id % 4 AS DECIMAL(5, 1)), 3), 'b', nullif(id % 3 = 0, id % 5 = 0)) p,
  timestamp_seconds(id * id * 7 - 40000) ts FROM range(0, 400, 1, 2);
SELECT k, count(*), sum(id), max(ts) FROM t GROUP BY k;
SELECT p, k.inner, id % 2, avg(id), count(DISTINCT k) FROM t GROUP BY 1, 2, 3 HAVING p.n IS NULL OR p.b;
SELECT DISTINCT p FROM t;
SELECT p.n + 1, count(*) FROM t GROUP BY ROLLUP(p);
SELECT struct(id % 2, struct(concat('v', id % 3))), min(id) FROM t GROUP BY 1;
-- runs: with host rows
SELECT struct(soundex(k.s), p), count(*) FROM t GROUP BY 1;
-- The last rows overflow, so Spark goes on from the groups so far.
SET spark.webgpu.batch.rows=50;
-- runs: with a replay
SELECT p, try_sum(IF(id > 380, 9223372036854775807, id)) FROM t GROUP BY p;
RESET spark.webgpu.batch.rows;
SELECT id, k FROM t ORDER BY k, id;
SELECT id FROM t ORDER BY k DESC, p DESC NULLS FIRST, id;
SELECT id FROM t ORDER BY k.inner NULLS LAST, struct(-id % 5, p), id;
SELECT id, p FROM t ORDER BY p DESC, k, id LIMIT 30;
SELECT id, hash(k), xxhash64(p, k, id), hash(struct(NULL + 1, p)) FROM t;
SELECT /*+ BROADCAST(b) */ a.id, b.id FROM t a JOIN t b ON a.k = b.k AND b.id < 200;
SELECT /*+ MERGE(b) */ a.id, b.id FROM t a LEFT JOIN t b ON a.k = b.k AND a.p = b.p AND a.id < b.id;
SELECT /*+ SHUFFLE_HASH(b) */ a.id, b.id FROM t a JOIN t b ON a.k.inner <=> b.k.inner AND a.id % 50 = b.id % 50;
SELECT /*+ MERGE(b) */ a.id, b.id FROM t a FULL JOIN (SELECT * FROM t WHERE id > 395) b ON a.p = b.p;
SELECT id FROM t WHERE p NOT IN (SELECT p FROM t WHERE id < 9);
SELECT id FROM t WHERE p IN (SELECT p FROM t WHERE id < 4);
SELECT k FROM t WHERE id < 100 INTERSECT SELECT k FROM t WHERE id > 300;
SELECT /*+ BROADCAST(b) */ a.id, b.id, a.k = b.k, a.k <=> b.k, a.k < b.k, a.k <= b.k, a.p > b.p, a.k.inner >= b.k.inner FROM t a JOIN t b ON a.id % 41 = b.id % 41;
SELECT id, (k.a, k.s) IN ((0, 'x'), (1, ''), (int(NULL), 'é')), k.inner IN (IF(id % 2 = 0, k.inner, NULL), k.inner) FROM t;
SELECT id, rank() OVER (PARTITION BY p ORDER BY k DESC), sum(id) OVER (PARTITION BY p ORDER BY k DESC) FROM t;
SELECT id FROM (SELECT id, dense_rank() OVER (PARTITION BY p, id % 2 ORDER BY k) r FROM t) WHERE r <= 2;
SELECT window, count(*), sum(id) FROM t GROUP BY window(ts, '1 hour');
SELECT window_time(window), * FROM (SELECT window, p, count(*) FROM t GROUP BY window(ts, '3 hours', '50 minutes', '7 minutes'), p);
SELECT window.end, max(id) FROM (SELECT id, IF(id % 9 = 0, NULL, CAST(ts AS TIMESTAMP_NTZ)) ts FROM t) GROUP BY window(ts, '1 day');
-- Spark merges the sessions, between stages that group and sort by them.
SELECT struct(array(id % 2)), count(*) FROM t GROUP BY 1;
