-- ROLLUP, CUBE and GROUPING SETS copy each row once for each set, and tell a missing key from a null one.
CREATE TABLE t USING parquet AS SELECT id, IF(id % 11 = 0, NULL, id % 3) a, elt(id % 2 + 1, 'x', 'yy') b, CAST(id AS DECIMAL(25, 2)) d FROM range(0, 700, 1, 2);
SELECT a, b, grouping_id(), sum(d) FROM t WHERE id > 3 GROUP BY ROLLUP (a, b) ORDER BY 3, 1, 2;
SELECT a + 1, upper(b), grouping_id(), count(*), max(id) FROM t GROUP BY CUBE (a + 1, upper(b)) ORDER BY 3, 1, 2;
SELECT a, b, count(*) FROM t GROUP BY GROUPING SETS ((a), (b), (a), ()) ORDER BY 1, 2, 3;
SELECT count(DISTINCT a), count(DISTINCT b), sum(id) FROM t;
