-- Array functions and lambdas keep Spark's nulls and errors. Spark computes every element of transform, but exists and forall stop at their answer.
CREATE TABLE t USING parquet AS SELECT * FROM VALUES
  (1, array(1, 2, 0), array('a', '7', ' 8'), 'x,y', 2), (2, array(), array(), '', 0), (3, NULL, NULL, NULL, NULL),
  (4, array(NULL, 5), array(NULL, 'é'), 'é', -1), (5, array(4, 2147483647), array('1e3', 'b'), 'b,,b', -7) AS v(id, a, s, text, n);
SELECT id, transform(a, x -> x % 2 = 0), transform(s, (x, i) -> named_struct('i', i + id, 'u', upper(x))), zip_with(a, s, (x, y) -> concat(y, x)) FROM t;
SELECT id, exists(a, x -> x > 4), forall(a, x -> x < 9), array_contains(a, n), array_contains(s, text), array_contains(split(text, ','), 'b') FROM t;
SELECT id, arrays_overlap(a, array(n, 5)), arrays_overlap(s, split(text, ',')), arrays_overlap(slice(a, 1, 0), a), arrays_zip(a, s, split(text, ',')) FROM t;
SELECT id, e FROM t LATERAL VIEW OUTER explode(transform(reverse(a || array(n)), x -> array_repeat(x, id % 3))) AS e;
SELECT exists(s, x -> x LIKE '_'), sum(size(slice(a, -2, 5))) FROM t GROUP BY 1;
SELECT /*+ BROADCAST(r) */ l.id, r.id FROM t l LEFT JOIN t r ON exists(l.a, x -> array_contains(r.a, x) AND x >= r.n);
-- An inner loop must not hide the variable of the one around it, also when the two meet only as columns are fused.
SELECT id, forall(m, x -> exists(m, y -> y <=> (NOT x))), m FROM (SELECT id, transform(a, x -> exists(a, y -> y < x)) m FROM t);
SELECT id, a = array(1, n, 0), a <=> slice(a, 1, 2), array(s, NULL) = array(s, NULL), a IN (array(), array(NULL, 5)), array_contains(array(a, array(1)), array(NULL, 5)) FROM t;
SELECT id, CAST(a AS ARRAY<STRING>), array_contains(a, 2.0), CAST(struct(n, array(a), IF(id = 1, NULL, struct(id))) AS STRUCT<n: DOUBLE, m: ARRAY<ARRAY<BIGINT>>, i: STRUCT<i: STRING>>) FROM t;
SELECT size(CAST(a AS ARRAY<SMALLINT>)) FROM t;
SELECT CAST(p AS STRUCT<id: BIGINT, n: INT>).id FROM (SELECT IF(id > 0, struct(id, text), NULL) p FROM t);
-- runs: with host rows
SELECT id, try_cast(s AS ARRAY<INT>), id FROM t;
SELECT id, transform(sequence(1, 3000), x -> x + id)[2999], array_contains(sequence(2, 3000), id) FROM t;
-- Each of these fails in an element that nothing reads.
SELECT size(transform(a, x -> 6 DIV x)) FROM t;
SELECT transform(a, x -> struct(x, x + 1))[0].x FROM t WHERE id > 3;
SELECT zip_with(a, a, (x, y) -> transform(a, z -> 6 DIV z)) IS NULL FROM t;
SELECT size(array_repeat(6 DIV n, 0)) FROM t;
SELECT id, exists(a, x -> 6 DIV x = 3), forall(a, x -> 6 DIV x > 3) FROM t;
SELECT exists(a, x -> 6 DIV x = 9) FROM t;
SELECT id, sequence(n, id), sequence(tinyint(id), 127Y, 60Y), sequence(id, id, 0), sequence(9223372036854775807 - id, 9223372036854775807, 2), sequence(date'1970-01-01' + n, date'1969-12-30') FROM t;
-- Spark 4.1.3 fails here, and a task that fails reports no host rows.
-- runs: with host rows, or on the GPU
SELECT sequence(-9223372036854775807L - 1 + id, 9223372036854775807, 9223372036854775807) FROM t;
SELECT sequence(id, n, 2) FROM t WHERE id = 2;
SELECT sequence(id, 9, n) FROM t WHERE id = 2;
SELECT sequence(0L, -9223372036854775807L - 1, bigint(n)) FROM t WHERE id = 4;
SELECT slice(a, n, 1) FROM t;
SELECT slice(a, 1, n) FROM t;
SELECT array_insert(a, n, 1) FROM t;
SELECT array_insert(a, -2147483647 - id, 1) FROM t WHERE id = 1;
SELECT id, slice(a, 1, 2147483647), slice(a, -2147483647 - 1, id), slice(a, 2147483647, 0) FROM t;
-- runs: with host rows
SELECT id, slice(a, 2, 2147483647), transform(array(a), x -> slice(x, 2, 2147483647)) FROM t;
-- A row whose array is too long for one loop, or that has an odd element, costs only that row.
-- runs: with host rows
SELECT id, array_contains(sequence(1, id * 4000), 19999), exists(split(repeat('a,', id * 150), ','), x -> x = '') FROM t;
-- runs: with host rows
SELECT id, transform(s, x -> upper(concat(x, string(IF(id = 1, x'C3', x'41'))))) FROM t;
-- runs: with host rows
SELECT id, transform(s, x -> soundex(x)), transform(filter(a, x -> x > 1), x -> -x) FROM t;
SET spark.sql.ansi.enabled=false;
SET spark.sql.legacy.negativeIndexInArrayInsert=true;
SET spark.sql.legacy.followThreeValuedLogicInArrayExists=false;
SELECT id, array_insert(a, nullif(n, 0), 9), array_insert(s, -2, text), array_append(a, 1), exists(a, x -> x > 9), transform(a, x -> 6 DIV x + x * 2) FROM t;
-- runs: on the GPU, or with host rows
SELECT id, CAST(s AS ARRAY<INT>), CAST(a AS ARRAY<TINYINT>), CAST(struct(text, s) AS STRUCT<d: DATE, s: ARRAY<DOUBLE>>) FROM t;
SET spark.sql.ansi.enabled=true;
-- Spark 3.5 computes the item even for a null array.
-- runs: on the GPU, or with a replay, or with host rows
SELECT id, array_append(IF(id > 0, NULL, a), int(1 DIV (id - 2))) FROM t;
