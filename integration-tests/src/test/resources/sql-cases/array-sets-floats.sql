-- In arrays NaN equals itself and sorts last, the two zeros and NULL are treated as this Spark treats them, and set functions keep first-seen order.
CREATE TABLE t USING parquet AS SELECT id, CAST(a AS ARRAY<DOUBLE>) a, CAST(b AS ARRAY<DOUBLE>) b, CAST(a AS ARRAY<FLOAT>) f FROM VALUES
  (1, array('NaN', '2', 'NaN', 'Infinity'), array('NaN')), (2, array('0.0', '-0.0', '0.0'), array('-0.0')), (3, array('-0.0', '-1', '0.0'), array('0.0', NULL)), (4, array(NULL, '3', NULL, '-Infinity', '3'), array(NULL, '7')),
  (5, array(), array(NULL)), (6, NULL, array('1')), (7, array(NULL), array()), (8, array('1e-320', '0.0', '-1e-320'), NULL), (9, array('9', '1', '5', '1'), array('5', '9', '9')) AS v(id, a, b);
-- runs: with host rows
SELECT id, sort_array(a), sort_array(a, false), array_sort(a), sort_array(f), array_min(a), array_max(a), array_max(f) FROM t;
-- runs: with host rows
SELECT id, array_distinct(a), array_distinct(f), array_union(a, b), array_intersect(a, b), array_except(a, b), arrays_overlap(a, b) FROM t;
SELECT id, array_contains(a, double('NaN')), array_contains(a, 0D), array_position(a, double('-0.0')), array_position(a, double('NaN')), array_remove(a, 0D), array_remove(a, double('NaN')), a = b, a < b, a <=> reverse(a) FROM t;
-- A NaN that arithmetic makes can have other bits than one that was read.
-- runs: with host rows
SELECT id, array_distinct(concat(a, transform(a, x -> x - x), transform(a, x -> -x))), sort_array(concat(a, transform(a, x -> -(x * 0)))) FROM t;
-- runs: partly on Spark
SELECT id, array_distinct(transform(a, x -> struct(x))), array_sort(transform(a, (x, i) -> struct(x, -i))), array_distinct(array(a, b, reverse(a))), sort_array(array(a, b, array())) FROM t;
SELECT id, array_sort(a, (l, r) -> CASE WHEN abs(l) > abs(r) OR l IS NULL AND r IS NOT NULL THEN -1 WHEN abs(l) <=> abs(r) THEN 0 ELSE 1 END) FROM t;
-- This one fails on purpose.
SELECT array_sort(a, (l, r) -> int(signum(l - r))) FROM t WHERE id = 4;
