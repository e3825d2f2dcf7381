-- An aggregate function with no kernel runs on the host, and the other functions of its operator stay on the GPU.
CREATE TABLE t USING parquet AS SELECT id, int(id % 3) k, id % 150 many, nullif(hash(id) % 1000, 2) n, CAST(n / 7 AS DECIMAL(9, 2)) d, 's' || id % 4 s FROM range(0, 3000, 1, 1);
-- runs: with host rows
SELECT k, percentile_approx(d, array(0.5, 0.95), 20), sum(n), mode(n), approx_count_distinct(n), max_by(s, id), collect_set(s) FROM t GROUP BY k;
-- Past 128 keys, Spark sorts the rest of its rows, which changes an approximation.
-- runs: with host rows
SELECT many, percentile_approx(n, 0.3, 2), count(*) FILTER (WHERE n > 0), percentile(d, 0.2, 3) FILTER (WHERE id % 2 = 0) FROM t GROUP BY many;
-- runs: with host rows
SELECT skewness(n), avg(d), mode(s, true) || max(s) FROM t;
-- runs: with host rows
-- Spark's answer depends on the number of partitions.
SELECT double(k) * 0 zero, array(s), kurtosis(k), sum(9 DIV (id + 1)), count(DISTINCT n) FROM t GROUP BY 1, 2;
-- runs: with host rows
-- Spark's answer depends on the number of partitions.
SELECT k, skewness(n) + sum(n), count(DISTINCT many) FROM t GROUP BY k ORDER BY k;
-- runs: with host rows
SELECT k, skewness(n), max(s) FROM t GROUP BY k LIMIT 2;
-- runs: on the GPU, or with host rows
SELECT percentile_approx(n, 0.5), sum(n), collect_list(s) FROM t WHERE id + 1 < 0;
-- runs: with host rows
SELECT percentile_approx(n, 0.5), sum(9 DIV n) FROM t;
-- runs: partly on Spark
SELECT percentile_approx(9 DIV (id + 1), 0.5), sum(n) FROM t WHERE n % 2 = 0;
-- runs: partly on Spark
SELECT k, percentile_approx(n, 0.5) FROM t WHERE n % 2 = 0 GROUP BY k;
-- Beside DISTINCT, sketches are merged in the order of Spark's groups.
-- runs: partly on Spark
-- Spark's answer depends on the number of partitions.
SELECT k, percentile_approx(n, array(0.2, 0.5, 0.7), 3), histogram_numeric(n, 3), count(DISTINCT many * 7 % 150 - k), count(*) FROM t WHERE id % 7 > 0 GROUP BY k;
-- runs: partly on Spark
-- Spark's answer depends on the number of partitions.
SELECT percentile_approx(n, array(0.2, 0.5, 0.7), 3), count(DISTINCT hash(many)) FROM t;
