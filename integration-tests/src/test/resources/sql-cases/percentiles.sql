-- Exact percentiles come from each group's distinct values and their counts.
CREATE TABLE t USING parquet AS
  SELECT id, int(id % 5) k, IF(id % 5 = 4, NULL, nullif(hash(id) % 40, 2)) n, hash(id, 1) / 977 d, CAST(hash(id, 2) / 7 AS DECIMAL(14, 2)) money, CAST(xxhash64(id % 50) * 1e3 AS DECIMAL(30, 4)) wide,
    CASE id % 97 WHEN 0 THEN double('NaN') WHEN 1 THEN double('inf') WHEN 2 THEN double('-inf') ELSE id % 3 END odd
  FROM range(0, 3000, 1, 3);
SELECT k, median(n), median(d), median(money), percentile(wide, 0.37), percentile(float(d), 0.9) FILTER (WHERE n > 0), sum(n) FROM t GROUP BY k;
SELECT k, percentile(n, array(0, 0.013, 0.5, 0.999, 1)), percentile(odd, array(0, 0.0093, 0.5, 0.985, 0.99, 1)), percentile(d, CAST(array() AS ARRAY<DOUBLE>)) FROM t GROUP BY k;
SELECT id % 700, percentile_cont(0.3) WITHIN GROUP (ORDER BY d DESC), percentile_disc(0.5) WITHIN GROUP (ORDER BY n), percentile_disc(0.2) WITHIN GROUP (ORDER BY tinyint(n) DESC) FROM t GROUP BY 1 ORDER BY 1;
SELECT median(9007199254740992 + id % 4), percentile(DISTINCT n, 0.21), percentile_disc(0) WITHIN GROUP (ORDER BY d) FROM t;
SELECT k, mode(n, true), mode() WITHIN GROUP (ORDER BY wide DESC), mode() WITHIN GROUP (ORDER BY odd) FROM t GROUP BY k ORDER BY 1;
-- runs: on the GPU, or with a replay
SELECT median(n), mode(d, true) FROM t WHERE id + 1 < 0;
SELECT median(9 DIV n) FROM t;
-- runs: with a replay
SELECT k, percentile(IF(id = 2500, -0.0D, d), 0.4), median(wide) FROM t GROUP BY k;
-- runs: with host rows
SELECT k, percentile(n, 0.5, id), mode(n),  count(*) FROM t WHERE id % 40 < 30 OR n = 5 GROUP BY k;
SET spark.sql.legacy.percentileDiscCalculation=true;
SELECT k, percentile_disc(0.31) WITHIN GROUP (ORDER BY d) FROM t GROUP BY k ORDER BY 1;
