-- A row raises its error only where Spark reaches it.
CREATE TABLE t USING parquet AS SELECT id, 's' || id s FROM range(0, 20, 1, 1);
SELECT assert_true(id < 20), CASE WHEN id < 20 THEN s ELSE raise_error('bad ' || s) END, nvl(array(id), raise_error(s)) FROM t;
SELECT id FROM t WHERE id < 5 AND assert_true(id < 5, s) IS NULL;
SELECT assert_true(id < 19) FROM t;
SELECT IF(id = 7, raise_error(s), struct(id)) FROM t;
SELECT sum(IF(id = 7, raise_error(s), id)) FROM t;
SELECT raise_error(s) FROM t;
