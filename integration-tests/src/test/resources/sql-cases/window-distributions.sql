-- percent_rank, cume_dist and ntile use the size of the partition, which may be one row or fewer rows than there are tiles.
CREATE TABLE t USING parquet AS SELECT id, int(sqrt(id)) * sign(id % 200) g, nullif(id * 7 % 10, 3) x FROM range(0, 500, 1, 2) UNION ALL SELECT -1, -1, 0;
SELECT id, percent_rank() OVER w, cume_dist() OVER w, rank() OVER w FROM t WINDOW w AS (PARTITION BY g ORDER BY x DESC);
SELECT id, ntile(1) OVER w, ntile(2) OVER w, ntile(3 + 4) OVER w, ntile(13) OVER w, ntile(2147483647) OVER w, ntile() OVER w FROM t WINDOW w AS (PARTITION BY g ORDER BY x, id);
SELECT * FROM (SELECT id, row_number() OVER w n, percent_rank() OVER w, cume_dist() OVER w, ntile(4) OVER w FROM t WINDOW w AS (PARTITION BY g ORDER BY x, id)) WHERE n <= 2;
-- One partition is then many batches long.
SET spark.webgpu.batch.rows=64;
SELECT id, percent_rank() OVER w, cume_dist() OVER w FROM t WINDOW w AS (ORDER BY x) ORDER BY id;
SELECT id, ntile(7) OVER (ORDER BY x NULLS LAST, id) FROM t;
