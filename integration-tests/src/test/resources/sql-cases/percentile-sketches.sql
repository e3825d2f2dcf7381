-- Exact percentiles interpolate as Spark does, and approximate counts equal Spark's own sketch at every precision, for every type's hash.
CREATE TABLE t USING parquet AS SELECT g, double(d) d, n, w FROM VALUES
  (1, '1', 9223372036854775807L, 1L), (1, '2', 9223372036854775805L, 0L), (1, '10', -9223372036854775808L, 3L), (1, NULL, NULL, 5L), (2, 'NaN', 1L, 1L), (2, '4', 2L, NULL), (2, 'Infinity', 4L, 2L),
  (3, '-Infinity', 7L, 0L), (3, 'Infinity', 7L, 0L), (4, NULL, NULL, 1L), (5, '-0.0', 3L, 4000000000L), (6, '1.7e308', -1L, 1L), (6, '-1.7e308', 2L, 1L) AS v(g, d, n, w);
CREATE TABLE big USING parquet AS SELECT id, CAST(id % 4 AS INT) g, CAST(id % element_at(array(9, 70, 900, 9000), CAST(id % 4 AS INT) + 1) AS INT) n FROM range(0, 12000, 1, 3);
-- runs: with a replay
SELECT g, percentile(d, array(0, 0.25, 0.5, 1)), median(d), percentile(n, 0.75), percentile(n, 0.5, coalesce(w, 0)), median(CAST(n AS DECIMAL(22, 2))), percentile(d, array()) FROM t GROUP BY g;
-- runs: with a replay
SELECT g, percentile_cont(0.3) WITHIN GROUP (ORDER BY d DESC), percentile_disc(0.5) WITHIN GROUP (ORDER BY d), percentile_disc(0.5) WITHIN GROUP (ORDER BY n DESC), percentile_approx(d, array(0, 0.5, 1)), percentile_approx(n, 0.5) FROM t GROUP BY g;
SELECT g, percentile(d, array(0, 0.25, 0.5, 1)), median(d), percentile(n, 0.75), percentile_cont(0.3) WITHIN GROUP (ORDER BY d DESC) FROM t WHERE g <> 5 GROUP BY g ORDER BY g;
-- runs: with host rows
SELECT percentile(d, 0.5), percentile(d, array(0.5)), percentile_approx(d, 0.5), approx_count_distinct(d) FROM t WHERE g % 9 = 8;
-- runs: with host rows
SELECT g, approx_count_distinct(d), approx_count_distinct(d * 0), approx_count_distinct(n), approx_count_distinct(struct(d, w)) FROM t GROUP BY g;
SELECT g, approx_count_distinct(n), approx_count_distinct(n, 0.36), approx_count_distinct(n, 0.2), approx_count_distinct(n, 0.02) FROM big GROUP BY g;
SELECT g, approx_count_distinct(bigint(n)), approx_count_distinct(float(n)), approx_count_distinct(repeat(string(n), 11)), approx_count_distinct(CAST(n AS DECIMAL(9, 2))), approx_count_distinct(CAST(n AS DECIMAL(30, 2))), approx_count_distinct(date_from_unix_date(n)) FROM big GROUP BY g;
SET spark.sql.files.maxPartitionBytes=16k;
SELECT g, percentile(n, array(0.001, 0.5, 0.999)), percentile(DISTINCT n, 0.1), approx_count_distinct(id) FROM big GROUP BY g;
-- This one fails on purpose.
-- runs: partly on Spark
SELECT percentile(d, 0.5, w - 1) FROM t WHERE g = 1;
