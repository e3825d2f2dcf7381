-- Under Spark 3.5's default policy, JSON and CSV read plain times on the GPU, and Spark decides about the others.
SET spark.sql.legacy.timeParserPolicy=EXCEPTION;
CREATE TABLE t USING parquet AS SELECT * FROM VALUES
  (1, '2024-02-29', '2024-02-29T10:11:12.5Z'), (2, '1500-03-01', '1500-03-01T00:00:00'), (3, '2024-02-30', '2024-02-28 25:00:00'),
  (4, '2024-1-2 x', '2024-01-02T03:04:05 and more'), (5, '20240102', 'never') v(id, d, ts);
CREATE TEMP VIEW docs AS SELECT id, format_string('{"d":"%s","ts":"%s"}', d, ts) j, concat(d, ',', ts) c FROM t;
SELECT id, to_json(from_json(j, 'd DATE, ts TIMESTAMP')) FROM docs WHERE id < 3;
SELECT id, to_csv(from_csv(c, 'd DATE, ts TIMESTAMP')) FROM docs WHERE id = 1;
-- runs: with host rows, or on the GPU
SELECT from_json(j, 'd DATE') FROM docs WHERE id = 3;
-- runs: with host rows, or on the GPU
SELECT from_json(j, 'ts TIMESTAMP') FROM docs WHERE id = 3;
-- runs: with host rows, or on the GPU
SELECT from_csv(c, 'd DATE, ts TIMESTAMP') FROM docs WHERE id = 3;
-- runs: with host rows, or on the GPU
SELECT from_csv(c, 'd DATE, ts STRING', map('dateFormat', 'yyyy-MM-dd')) FROM docs WHERE id = 3;
-- runs: with host rows, or on the GPU
SELECT from_json(j, 'd DATE') FROM docs WHERE id = 4;
-- runs: with host rows, or on the GPU
SELECT from_json(j, 'ts TIMESTAMP') FROM docs WHERE id = 4;
-- runs: with host rows, or on the GPU
SELECT from_csv(c, 'd DATE, ts TIMESTAMP') FROM docs WHERE id = 4;
-- runs: with host rows, or on the GPU
SELECT from_csv(c, 'd DATE, ts STRING', map('dateFormat', 'yyyy-MM-dd')) FROM docs WHERE id = 4;
-- runs: with host rows, or on the GPU
SELECT from_json(j, 'd DATE') FROM docs WHERE id = 5;
-- runs: with host rows, or on the GPU
SELECT from_json(j, 'ts TIMESTAMP') FROM docs WHERE id = 5;
-- runs: with host rows, or on the GPU
SELECT from_csv(c, 'd DATE, ts TIMESTAMP') FROM docs WHERE id = 5;
-- runs: with host rows, or on the GPU
SELECT from_csv(c, 'd DATE, ts STRING', map('dateFormat', 'yyyy-MM-dd')) FROM docs WHERE id = 5;
