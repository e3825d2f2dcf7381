-- The first rows of each key come out right when the ordering repeats a partition key, is constant, or holds ties, NULL, NaN and both zeros.
CREATE TABLE t USING parquet AS SELECT CAST(id AS INT) id, CAST(nullif(id % 3, 2) AS INT) a, IF(id % 7 = 0, NULL, concat('k', id % 2)) b,
  element_at(array(0.0D, double('-0.0'), double('NaN'), NULL, -1.5D), CAST(id % 5 + 1 AS INT)) d FROM range(0, 90, 1, 3);
SELECT a, b, r FROM (SELECT a, b, row_number() OVER (PARTITION BY a, b ORDER BY b) r FROM t) WHERE r <= 2;
SELECT id, r FROM (SELECT id, rank() OVER (PARTITION BY a, b ORDER BY b DESC, a) r FROM t) WHERE r = 1;
SELECT id, r FROM (SELECT id, dense_rank() OVER (PARTITION BY a, a ORDER BY d DESC NULLS FIRST, d) r FROM t) WHERE r < 4;
SELECT id, r FROM (SELECT id, rank() OVER (PARTITION BY d ORDER BY 'same') r FROM t) WHERE r <= 1;
SELECT id, r, n FROM (SELECT id, rank() OVER w r, dense_rank() OVER w n FROM t WINDOW w AS (PARTITION BY b ORDER BY d)) WHERE r <= 20 AND n = 2;
-- The order of ties is open.
SELECT id, r, c FROM (SELECT id, dense_rank() OVER w r, count(*) OVER w c FROM t WINDOW w AS (ORDER BY d DESC)) WHERE 2 >= r;
SELECT id, r FROM (SELECT id, row_number() OVER (PARTITION BY 1 ORDER BY d, id DESC) r FROM t) WHERE r = 40;
