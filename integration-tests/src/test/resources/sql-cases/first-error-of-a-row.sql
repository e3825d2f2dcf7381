-- A row that fails in two columns gives the error of the first, also where only one of them has a kernel.
CREATE TABLE t USING parquet AS SELECT id, 'x' s FROM range(0, 1, 1, 1);
-- runs: with host rows
SELECT to_number(s, 'S9MI'), 1 div id, length(s) FROM t;
-- runs: with host rows
SELECT 1 div id, to_number(s, 'S9MI'), length(s) FROM t;
-- runs: partly on Spark
SELECT to_number(s || spark_partition_id(), '9'), 1 div id, length(s) FROM t;
-- runs: partly on Spark
SELECT 1 div id, to_number(s || spark_partition_id(), '9'), length(s) FROM t;
