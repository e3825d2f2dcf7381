-- Maps keep the order of their entries, and are built under both policies for repeated keys.
-- The table is one file, so that tasks do not race to raise different errors.
CREATE TABLE t USING parquet AS SELECT /*+ COALESCE(1) */ * FROM VALUES
  (1, map('b', 1, 'a', NULL, 'B', 3), map(1, array('x'), 2, NULL), 'a=1&b&c=x=y', 'a', array(1, 2, 1)), (2, map(), map(), '', '', array()), (3, NULL, NULL, NULL, NULL, NULL),
  (4, map('é', 0), map(4, array()), 'k=1&k=2', 'é', array(NULL)) AS v(id, m, lists, text, k, a);
SELECT id, m, m[k], m['B'], element_at(m, 'none'), try_element_at(lists, id), lists[1][0], size(m), map_contains_key(m, k), map('a', 'A', 'é', 'É')[k] FROM t;
SELECT id, map_keys(m), map_values(lists), map_entries(m), struct(m, array(lists, NULL)), coalesce(m, map('none', id)), CAST(lists AS MAP<STRING, ARRAY<BINARY>>) FROM t;
SELECT id, key, value FROM t LATERAL VIEW explode(m) AS key, value;
SELECT id, posexplode_outer(lists) FROM t;
SELECT m['b'], count(*) FROM t WHERE m['B'] IS NULL OR id = 1 GROUP BY 1;
SELECT /*+ BROADCAST(r) */ l.id, r.m, r.m[l.k] FROM t l JOIN t r ON l.id = r.id;
SELECT /*+ REPARTITION(3, id) */ id, m, lists FROM t;
SELECT id, map('id', id, 'size', size(m)), map(id, m, id + 1, NULL), map(array(id), 1.5, array(), 2), map_from_arrays(map_keys(m), reverse(map_values(m))), map_from_entries(reverse(map_entries(m))) FROM t;
SELECT id, map_concat(m, map('new', id)), map_filter(m, (key, value) -> value > 1), transform_keys(m, (key, value) -> key || id), transform_values(m, (key, value) -> array(value, id)) FROM t;
SELECT id, map_zip_with(m, map('z', 9, 'b', id), (key, l, r) -> concat_ws(':', key, l, r)), map_from_entries(array(struct(id, k), IF(id = 1, NULL, struct(0 id, k)))) FROM t;
SELECT id, str_to_map(text, '&', '='), str_to_map(text), str_to_map(text, '[&c]+', '=')['a'] FROM t WHERE id < 4;
SELECT map_keys(map(k, 1))[0] FROM t;
SELECT map_keys(map(id, 1, 2, 2))[0] FROM t;
SELECT map_keys(map('a', id, 'a', 2))[0] FROM t;
SELECT map_from_arrays(map_keys(m), array(1, 2, 3)) IS NULL FROM t;
SELECT map_from_arrays(a, a)[2] FROM t;
SELECT map_from_arrays(a, a)[2] FROM t WHERE id > 1;
SELECT size(transform_keys(m, (key, value) -> lower(key))) FROM t;
SELECT size(transform_values(m, (key, value) -> 6 DIV value)) FROM t;
SELECT size(map_zip_with(m, m, (key, l, r) -> 6 DIV r)) FROM t;
SELECT size(str_to_map(text, '&', '=')) FROM t;
-- runs: with host rows
SELECT id, map(-0D * id, 1), to_json(m), from_json('{"a":' || id || '}', 'MAP<STRING, INT>')['a'] FROM t;
SET spark.sql.mapKeyDedupPolicy=LAST_WIN;
SELECT id, map(id, 1, 2, 2, 1, 3), map_concat(m, map('a', id), m), transform_keys(m, (key, value) -> lower(key)), str_to_map(text, '&', '=') FROM t;
SELECT id, map_from_arrays(a, transform(a, (x, i) -> i)) FROM t WHERE id < 4;
SELECT map_from_arrays(a, a) FROM t;
