-- Statistics of one row, a constant, NaN or infinity are NULL, NaN or an error as in Spark, a large mean costs no digits, and max_by skips NULL keys but not NULL values.
CREATE TABLE t USING parquet AS SELECT g, double(x) x, double(y) y, s FROM VALUES
  (1, '3', '4', 'solo'), (2, '1000000001', '2', 'low'), (2, '1000000003', '6', NULL), (2, NULL, '100', 'keyless'), (3, 'NaN', '1', 'nan'), (3, 'Infinity', '2', 'inf'), (4, 'Infinity', '1', 'only'),
  (5, NULL, '1', 'a'), (5, NULL, NULL, 'b'), (6, '-0.0', '1', 'zero'), (6, '-2', NULL, 'neg'), (7, '5', '1', 'tie'), (7, '5', '3', 'tie'), (8, '1e200', '1', 'far'), (8, '-1e200', '3', 'near') AS v(g, x, y, s);
-- runs: with a replay
SELECT g, stddev_samp(x), stddev_pop(x), var_samp(x), var_pop(x), skewness(x), kurtosis(x) FROM t GROUP BY g;
-- runs: with a replay
SELECT g, covar_samp(x, y), covar_pop(x, y), regr_count(y, x), regr_slope(y, x), regr_intercept(y, x), regr_r2(y, x), regr_avgx(y, x), regr_sxx(y, x) FROM t GROUP BY g;
-- runs: with a replay
SELECT g, corr(x, y), corr(y, y) FROM t WHERE g <> 7 GROUP BY g;
SELECT g, max_by(s, x), min_by(s, x), max_by(x, s), min_by(array(s), y), max_by(s, struct(x, y)), max_by(y, x) FILTER (WHERE s = 'low') FROM t GROUP BY g;
SELECT max_by(s, x), min_by(s, x), max_by(s, -x) FROM t;
SELECT stddev(x), corr(x, y), max_by(s, x) FROM t WHERE g % 10 = 9;
-- runs: partly on Spark
SELECT g, y, var_samp(x) OVER w, max_by(s, x) OVER w FROM t WINDOW w AS (PARTITION BY g ORDER BY y ROWS 1 PRECEDING);
-- This one fails on purpose: a constant column divides by zero under ANSI.
SELECT corr(x, y) FROM t WHERE g = 7;
SET spark.sql.ansi.enabled=false;
-- runs: with a replay
SELECT g, corr(x, y) FROM t GROUP BY g;
SET spark.sql.legacy.statisticalAggregate=true;
-- runs: with a replay
SELECT g, stddev_samp(x), var_samp(x), skewness(x), covar_samp(x, y), corr(x, y) FROM t GROUP BY g;
