-- Functions that fold, filter or sort an array keep Spark's order of operations, its ties, its nulls and its errors.
CREATE TABLE t USING parquet AS SELECT * FROM VALUES
  (1, array(3, 1, 2, 0, 3), array('b', '7', 'B', 'b'), array(1e16, 1D, -1e16, 1D), 'x,y,x', 3), (2, array(), array(), array(), '', 0), (3, NULL, NULL, NULL, NULL, NULL),
  (4, array(NULL, 5, NULL), array(NULL, 'é', ''), array(double('NaN'), NULL, 0D, double('inf')), 'é', 5), (5, array(4, 2147483647), array(NULL), array(0.1D), 'b,,b', -7) AS v(id, a, s, d, text, n);
SELECT id, aggregate(d, 0D, (sum, x) -> sum + x), reduce(a, 0L, (sum, x) -> sum + x, sum -> string(sum * id)), aggregate(s, 0, (most, x) -> greatest(most, length(x))) FROM t;
SELECT id, aggregate(a, named_struct('n', 0, 'last', n), (p, x) -> IF(x = 0, NULL, named_struct('n', coalesce(p.last, 9), 'last', p.n)), p -> array(p)) FROM t;
SELECT id, aggregate(zip_with(d, reverse(d), (x, y) -> x * y), 0D, (sum, x) -> sum + x), aggregate(a, 0L, (sum, x) -> sum + aggregate(filter(a, y -> y < x), 0L, (inner, y) -> inner + y + sum)) FROM t;
SELECT aggregate(a, 0, (sum, x) -> sum + x, sum -> 1) FROM t;
SELECT id, aggregate(a, 6 DIV coalesce(n, 0), (sum, x) -> sum) FROM t WHERE id <> 2;
SELECT id, filter(a, x -> x > 1), filter(s, (x, i) -> i > 0 AND upper(x) <> 'B'), array_compact(a), array_remove(a, n), array_remove(s, 'b'), array_remove(d, double('NaN')) FROM t;
SELECT size(filter(a, x -> 6 DIV x > 9)) FROM t;
SELECT id, transform(filter(a, x -> x > 0), x -> filter(filter(a, y -> y <> 2), y -> y <= x)), struct(filter(split(text, ','), x -> x <> '') f, sort_array(s) g) FROM t;
SELECT id, e FROM t LATERAL VIEW OUTER explode(sort_array(array_distinct(a), false)) AS e;
SELECT id, array_position(a, n), array_position(s, 'B'), array_position(d, -0D), array_min(a), array_max(s), array_max(d), array_min(arrays_zip(s, a)), array_max(array(a, array(n))) FROM t;
SELECT id, array_distinct(a), array_distinct(s), array_union(a, array(n, NULL)), array_intersect(s, array('b', NULL, text)), array_except(a, array(n)), array_distinct(array(a, a, NULL, array())) FROM t;
SELECT id, sort_array(a), sort_array(a, false), sort_array(d), sort_array(arrays_zip(s, a), false), array_sort(s), array_sort(d), sort_array(array(a, reverse(a), NULL)) FROM t;
SELECT id, array_sort(array_compact(s), (l, r) -> CASE WHEN lower(l) < lower(r) THEN 1 WHEN lower(l) > lower(r) THEN -1 ELSE 0 END) FROM t;
-- An inconsistent comparator gives whatever Spark's own sort makes of it.
-- runs: with host rows
SELECT id, array_sort(a, (l, r) -> IF(l > r, 1, -1)), array_sort(sequence(1, 9), (l, r) -> IF(abs(l - r) <= id, 0, r - l)) FROM t;
SELECT array_sort(a, (l, r) -> r - l) FROM t;
-- runs: with host rows
SELECT id, sort_array(array(0D, -0D * id, -1D)), array_distinct(d) FROM t;
SELECT id, flatten(array(a, array(), array(n))), flatten(transform(s, x -> split(coalesce(x, ''), ''))), flatten(array(a, IF(id = 1, NULL, a))) FROM t;
SELECT id, array_join(s, text), array_join(transform(s, x -> x || '=' || upper(x)), ', ', text), concat_ws('-', text, s, slice(s, 2, 1), 'end'), concat_ws(text, s) FROM t;
SELECT id, hash(a, s, id), xxhash64(d, struct(n, array(a, NULL))), a < array(3, n), s >= array('b'), struct(d, id) > struct(reverse(d), n) FROM t;
SELECT id, sort_array(transform(sequence(1, id * 100), x -> hash(x) % 50)) FROM t;
-- runs: with host rows
SELECT id, size(array_distinct(sequence(1, id * 45))), aggregate(sequence(1, id * 4000), 0L, (sum, x) -> sum + x), aggregate(s, '', (all, x) -> all || x) FROM t;
