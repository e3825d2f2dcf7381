-- Several window functions over shared and differing specifications, constants among their operands, each keep their own column.
CREATE TABLE t USING parquet AS SELECT CAST(id AS INT) id, CAST(nullif(id % 4, 3) AS INT) g, CAST(nullif(id * 7 % 10, 4) AS INT) o,
  CAST(IF(id % 6 = 0, NULL, id * 1.25 - 20) AS DECIMAL(9, 2)) v, IF(id % 5 = 0, NULL, concat('é', id % 9)) s FROM range(0, 41, 1, 2);
SELECT id, sum(3) OVER (), count(1) OVER (), count(NULL) OVER (), max('x') OVER (), avg(2.5) OVER (), min(CAST(NULL AS INT)) OVER () FROM t;
SELECT id, rank() OVER w, dense_rank() OVER w, rank() OVER w + 1, sum(v) OVER w, avg(v) OVER w, sum(v) OVER w,
  avg(v) OVER (PARTITION BY g ORDER BY o DESC NULLS FIRST, id ROWS BETWEEN 2 PRECEDING AND CURRENT ROW),
  row_number() OVER (PARTITION BY o ORDER BY id DESC), percent_rank() OVER (ORDER BY o)
  FROM t WINDOW w AS (PARTITION BY g ORDER BY o);
-- runs: partly on Spark
SELECT id, count(*) OVER (PARTITION BY g ORDER BY id ROWS BETWEEN 9 FOLLOWING AND 2147483647 FOLLOWING),
  sum(v) OVER (PARTITION BY g ORDER BY id ROWS BETWEEN UNBOUNDED PRECEDING AND 3 PRECEDING) FROM t;
SELECT id, first(s, true) OVER (PARTITION BY g ORDER BY id ROWS BETWEEN 2 FOLLOWING AND 4 FOLLOWING),
  last(s, true) OVER (PARTITION BY g ORDER BY id ROWS BETWEEN 5 PRECEDING AND 5 PRECEDING),
  min(s) OVER (PARTITION BY g ORDER BY id ROWS BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING) FROM t;
SELECT id, lag(s, 0, 'none') OVER w, lag(s, -2, concat('d', id)) OVER w, lead(v, 50, id) OVER w, lead(7, 2) OVER w, lag(NULL, 1, NULL) OVER w,
  lead(named_struct('a', array(s, NULL), 'b', v), 1) OVER w FROM t WINDOW w AS (PARTITION BY g ORDER BY id);
-- runs: partly on Spark
SELECT g, sum(sum(v)) OVER (ORDER BY g RANGE BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING), rank() OVER (PARTITION BY grouping(g) ORDER BY sum(v)) FROM t GROUP BY ROLLUP(g);
