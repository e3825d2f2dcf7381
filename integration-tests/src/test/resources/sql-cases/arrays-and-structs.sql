-- Arrays and structs, flat and nested, keep their null rows, null elements and empty lists through a stage.
CREATE TABLE t USING parquet AS SELECT * FROM VALUES
  (1, array(1, NULL, 3), array(array('a', NULL), NULL, array()), named_struct('x', 1.5BD, 'l', array(true, NULL), 'n', named_struct('s', 'é')), array(named_struct('p', 1L, 'q', 'one'), NULL), 2),
  (2, NULL, NULL, NULL, NULL, NULL),
  (3, array(), array(array('bc')), named_struct('x', NULL, 'l', NULL, 'n', NULL), array(), -1),
  (4, array(-2147483648), array(NULL), named_struct('x', -9.9BD, 'l', array(), 'n', named_struct('s', NULL)), array(named_struct('p', NULL, 'q', NULL)), 0) AS v(id, a, n, s, r, i);
SELECT * FROM t WHERE id <> 9;
SELECT id + 1, s, size(a), array_size(n), size(get(n, 0)), get(a, i), get(get(n, 0), 0), try_element_at(a, -1), try_element_at(n, 3) FROM t;
SELECT id + 1, s.x * 2, s.l, s.n.s, s.n IS NULL, r.q, get(r, 0).p, s, r FROM t;
SELECT array(id, i, NULL), array(a, array(id), NULL), struct(a, s, id + 1), array(struct(id, upper('x' || get(get(n, 0), 0)))) FROM t;
SELECT IF(id > 2, a, array(7, 8)), coalesce(n, array(array('none'))), CASE WHEN id = 1 THEN s.n WHEN id = 2 THEN named_struct('s', 'two') END FROM t;
SELECT array(CAST(id AS DECIMAL(30, 2)), NULL), struct(CAST(i AS DECIMAL(30, 2)), CAST(id AS TINYINT)), array(CAST(i AS SHORT)), array(id / 3) FROM t;
SELECT a[0] FROM t WHERE id IN (1, 2, 4);
SELECT a[0] FROM t;
SELECT element_at(a, i) FROM t WHERE id < 3;
SELECT element_at(a, i) FROM t WHERE id = 3;
SELECT try_element_at(a, i) FROM t;
SELECT size(array(id + 2147483647, 1)), id + 1 FROM t;
SELECT id, pos, x, y FROM t LATERAL VIEW OUTER posexplode(n) p AS pos, x LATERAL VIEW OUTER explode(x) e AS y;
SELECT id, inline(r) FROM t;
SELECT id, inline_outer(r) FROM t WHERE id > 1;
SELECT a, count(*) FROM (SELECT IF(id > 0, array(id % 1, get(a, 1)), a) a FROM t WHERE id <> 9) GROUP BY a;
SET spark.sql.ansi.enabled = false;
SELECT size(a), a[i], a[5], element_at(a, 2), element_at(n, -3), a[CAST(id AS BIGINT) - 1] FROM t;
