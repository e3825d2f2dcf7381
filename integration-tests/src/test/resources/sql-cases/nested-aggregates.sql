-- Aggregates collect, sketch and pick values of any type, and arrays are keys like any other value.
CREATE TABLE t USING parquet AS
  SELECT id, int(id % 5) k, nullif(int(hash(id) % 9), 2) n, nullif('s' || pmod(hash(id, 1), 7), 's3') s, xxhash64(id % 6) l, CAST(id * 1e19 - 7e20 AS DECIMAL(25, 2)) wide,
    IF(id % 7 = 0, NULL, slice(array(n, NULL, k), 1, int(id % 4))) a, IF(id % 11 = 0, NULL, struct(s, tinyint(n) b, array(s, '') ss)) p, map(k, struct(s, id / 3 d)) m
  FROM range(0, 120, 1, 1);
SELECT k, collect_list(n), collect_list(s) FILTER (WHERE n > 0), array_agg(wide), collect_list(n > 0), collect_list(float(n)), collect_list(smallint(n)), sum(n) FROM t GROUP BY k;
SELECT k, collect_list(a), collect_list(p), collect_list(m), collect_list(n * 1.5), collect_list(IF(id < 0, id, NULL)) FROM t GROUP BY k;
SELECT k, collect_set(s), collect_set(l), collect_set(int(id % 20) - 9), collect_set(date'2020-01-01' + k), concat_ws(',', collect_set(string(id))) FROM t GROUP BY k;
-- runs: with host rows
SELECT k, collect_set(p), collect_set(a), collect_set(wide), collect_set(n > 0), count(DISTINCT n) FROM t GROUP BY k;
-- runs: partly on Spark
SELECT k, collect_set(struct(s, id % 2 = 0)) FROM (SELECT /*+ REPARTITION(3) */ * FROM t WHERE s < 's5') GROUP BY k;
-- Spark's answer depends on the number of partitions.
SELECT collect_list(s), collect_set(s), sort_array(collect_list(DISTINCT s)) FROM t;
-- runs: on the GPU, or with a replay
SELECT collect_list(s), collect_set(n), approx_count_distinct(s), max_by(a, n), bit_and(n), corr(n, id) FROM t WHERE id + 1 < 0;
SELECT collect_list(9 DIV n) FROM t;
SELECT k, approx_count_distinct(id), approx_count_distinct(s, 0.3), approx_count_distinct(wide, 0.02), approx_count_distinct(n / 2) FILTER (WHERE id > 9), approx_count_distinct(n * 1.5) FROM t GROUP BY k;
SELECT k, max_by(id, n), min_by(id, n), max_by(p, s), min_by(m, a), max_by(s, struct(n, s)), max_by(n, IF(id < 0, id, NULL)) FILTER (WHERE id > 3) FROM t GROUP BY k;
SELECT k, min(a), max(a), min(p), max(struct(wide, n / 0.5D)), first(a), first(p, true), last(m), last(a, true) FILTER (WHERE id < 50) FROM t GROUP BY k;
SELECT k, bit_and(l), bit_or(n), bit_xor(tinyint(n)), bit_and(smallint(n + 64)), bit_xor(IF(k = 1, NULL, l)) FROM t GROUP BY k;
SELECT k, float(covar_pop(n, id)), float(covar_samp(id / 7 + 1e3, -id)), float(corr(n, l)), covar_pop(id / 3, 0.1D), float(regr_slope(n, id)), float(regr_intercept(id, n)),
  float(regr_r2(n, id)), float(regr_sxx(n, id)), float(regr_syy(n, id)), float(regr_sxy(n, id)), float(covar_pop(IF(id = 7, 1e30, n), IF(id = 12, 1e-9, 1e-30 * id))) FROM t GROUP BY k;
SELECT corr(id, 2) FROM t;
-- runs: with a replay
SELECT covar_pop(IF(id = 118, double('inf'), id), n) FROM t;
SELECT a, p, count(*), max(id) FROM t GROUP BY a, p;
SELECT array(double(n) * 0, double('NaN')) d, count(*) FROM t GROUP BY 1;
SELECT DISTINCT array(p) FROM t;
SELECT id, a FROM t ORDER BY a DESC NULLS FIRST, p, id;
SELECT id, array(wide, n * 1e20), array(s || char(0), s) FROM t ORDER BY 3, 2 DESC LIMIT 50;
SELECT id, rank() OVER (PARTITION BY p.ss ORDER BY a) FROM t;
SELECT /*+ BROADCAST(r) */ l.id, r.id FROM t l JOIN t r ON l.a = r.a AND l.p <=> r.p;
SELECT /*+ MERGE(r) */ l.id, r.id FROM t l LEFT JOIN t r ON l.a = reverse(r.a) AND l.s = r.s;
