-- Every way of building a map rejects a NULL key, and rejects a repeated key or keeps its first place and last value, as the policy says.
CREATE TABLE t USING parquet AS SELECT * FROM VALUES
  (1, array('b', 'a', 'B'), array(1, NULL, 3), 'b:1,a,c:2:3,:'), (2, array(), array(), ''), (3, NULL, array(1), NULL), (4, array('a', NULL), NULL, 'é:梨'), (5, array('', ' '), array(5, 6), ' a:1,a :2'),
  (6, array('b', 'a', 'b', 'c', 'a'), array(1, 2, 3, 4, NULL), 'b:1,a:2,b'), (7, array('a', NULL), array(1, 2), 'x'), (8, array('a'), array(1, 2), 'x') AS v(id, ks, vs, s);
CREATE TABLE f USING parquet AS SELECT id, double(a) x, double(b) y FROM VALUES (1, '0.0', '-0.0'), (2, 'NaN', 'NaN'), (3, '-0.0', '1'), (4, 'Infinity', 'NaN') AS v(id, a, b);
CREATE TABLE m USING parquet AS SELECT id, map_from_arrays(ks, vs) m FROM t WHERE id <= 5;
SELECT id, map_entries(map_from_arrays(ks, vs)), map_entries(str_to_map(s)) FROM t WHERE id <= 5;
SELECT id, m['a'], m['B'], element_at(m, ''), m[CAST(NULL AS STRING)], map_contains_key(m, 'a'), size(m), map_keys(m), map_values(m), map_entries(map_concat(m, map('z', id))) FROM m;
SELECT id, map_entries(map_from_entries(array(struct(id, s), IF(id = 2, NULL, struct(-id id, s))))) FROM t;
SELECT id, IF(id = 7, NULL, size(map(get(ks, 1), id))) FROM t WHERE id IN (1, 5, 7);
-- These seven fail on purpose.
SELECT map_from_arrays(ks, vs) FROM t WHERE id = 6;
SELECT map_from_arrays(ks, vs) FROM t WHERE id = 7;
SELECT map_from_arrays(ks, vs) FROM t WHERE id = 8;
SELECT str_to_map(s) FROM t WHERE id = 6;
SELECT transform_keys(m, (k, v) -> lower(k)) FROM m;
-- runs: with host rows
SELECT map(x, 1, y, 2) FROM f WHERE id = 1;
-- runs: with host rows
SELECT map(x, 1, y, 2) FROM f WHERE id = 2;
SET spark.sql.mapKeyDedupPolicy=LAST_WIN;
SELECT id, map_entries(map_from_arrays(ks, vs)), map_entries(str_to_map(s)) FROM t WHERE id <= 6;
SELECT id, map_entries(map_concat(map('a', 0, 'z', 9), m)), map_entries(transform_keys(m, (k, v) -> lower(trim(k)))) FROM m;
-- runs: with host rows
SELECT id, map_entries(map(x, 1, y, 2)), map_from_arrays(array(x, y), array(1, 2))[0D], map_from_arrays(array(x, y), array(1, 2))[double('NaN')] FROM f;
-- This one still fails.
SELECT map_from_entries(arrays_zip(ks, vs)) FROM t WHERE id = 7;
