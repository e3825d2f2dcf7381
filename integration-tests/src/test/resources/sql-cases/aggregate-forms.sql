-- DISTINCT, FILTER, HAVING, pivot and the expressions over an aggregate's result.
CREATE TABLE t USING parquet AS SELECT id, CAST(id % 7 AS INT) k, IF(id % 5 = 0, NULL, 'v' || id % 4) s, CAST(id % 100 / 4 AS DECIMAL(6, 2)) d, id % 16 / 8 f, make_ym_interval(0, CAST(id AS INT)) months, map(id, 1) m FROM range(0, 500, 1, 2);
SELECT k, count(DISTINCT s), sum(d), avg(f) FROM t GROUP BY k;
SELECT count(DISTINCT s), sum(DISTINCT d), count(DISTINCT k, s) FILTER (WHERE id > 9), max(f) FROM t;
SELECT DISTINCT k + 1, s FROM t;
SELECT k, count(m), count(DISTINCT f), sum(d) / count(s) ratio FROM t GROUP BY k HAVING min(id) > 2;
SELECT * FROM (SELECT k, s, d, f FROM t) PIVOT (sum(d) total, avg(f) mean FOR s IN ('v1', 'v2', 'absent', NULL));
SELECT * FROM (SELECT k, s, id % 2 = 0 even FROM t) PIVOT (max(s) FOR k IN (0, 3, 9));
SELECT k, sum(months), min(months) FROM t GROUP BY k;
SELECT s, max(s) FROM t GROUP BY s;
SELECT a.s, a.n, b.n FROM (SELECT s, max(s) n FROM t GROUP BY s) a JOIN (SELECT /*+ MERGE */ s, min(s) n FROM t WHERE k > 1 GROUP BY s) b USING (s);
SELECT k, sum(d div (id - 3)) FILTER (WHERE id <> 3) FROM t GROUP BY k;
SELECT k, sum(id div k) FROM t GROUP BY k;
SELECT 100 div (count(*) - 72) FROM t GROUP BY k;
-- runs: with a replay
SELECT * FROM (SELECT k, 100 div (count(*) - 72) r FROM t GROUP BY k HAVING count(*) < 72);
SELECT sum(id + (SELECT max(k) FROM t)) - (SELECT min(id) + 1 FROM t) FROM t;
SELECT k, reverse(max(s)), count(*) FROM t GROUP BY k;
SELECT k, avg(months) FROM t GROUP BY k;
-- runs: partly on Spark
SELECT first(1 div id) FROM t WHERE id % 250 > 0;
SELECT k, size(collect_list(s)), count(*) FROM t GROUP BY k;
CREATE TABLE special USING parquet AS SELECT * FROM VALUES (1, double('inf')), (1, 5), (2, double('-inf')), (2, 1e308), (3, double('inf')), (3, double('-inf')), (4, double('nan')), (4, 1), (5, -0.0D), (6, 1e308), (6, 1e308), (7, NULL), (8, 4.9e-324), (8, 4.9e-324), (9, 0.1), (9, 0.2), (10, 3), (10, -3) AS v(k, x);
SELECT k, sum(x), sum(float(x)) FROM special GROUP BY k;
