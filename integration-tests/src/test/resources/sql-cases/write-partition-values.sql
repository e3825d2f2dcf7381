-- Partition values survive the trip through a directory name, empty text becomes NULL, and a write with no rows leaves a readable table and overwrites only what it should.
SET spark.sql.session.timeZone=Asia/Kathmandu;
CREATE TABLE src USING parquet AS SELECT * FROM VALUES
  (1, 'a/b'), (2, 'k=v'), (3, '50%'), (4, '%2F'), (5, ' pad '), (6, 'q?#*:[x]{y}'), (7, 'back\\slash"\''), (8, 'line\nfeed\t'), (9, '..'), (10, 'a+b c'), (11, '007'), (12, 'null'), (13, ''), (14, NULL), (15, '') AS v(id, p);
CREATE TABLE by_text USING parquet PARTITIONED BY (p) AS SELECT id * 2 n, p FROM src;
SELECT id * 2, IF(id > 12, NULL, p) FROM src ==> SELECT n, p FROM by_text;
SELECT n, p, p IS NULL FROM by_text WHERE p IN ('a/b', '%2F', ' pad ', '007') OR p IS NULL;
CREATE TEMPORARY VIEW typed AS SELECT id, IF(id = 4, NULL, id = 3) b, CAST((id - 2) * 0.00000005 AS DECIMAL(12, 8)) m, date_add(DATE '0999-12-30', id) day, timestamp_micros(id * 500000L - 1000000) ts, (id - 2) * 1e7D d FROM src WHERE id < 5;
CREATE TABLE by_type USING parquet PARTITIONED BY (b, m, day, ts, d) AS SELECT * FROM typed;
SELECT id, b, m, unix_date(day), unix_micros(ts), d FROM typed ==> SELECT id, b, m, unix_date(day), unix_micros(ts), d FROM by_type;
CREATE TABLE nothing USING parquet AS SELECT id + 1 n, array(p) ps FROM src WHERE id % 20 = 19;
SELECT count(*), max(n), max(ps) FROM nothing;
CREATE TABLE sparse USING parquet AS SELECT id + 1 n FROM range(0, 40, 1, 4) WHERE id % 40 = 25;
-- runs: on Spark
SELECT 26L ==> SELECT n FROM sparse;
SET spark.sql.sources.partitionOverwriteMode=dynamic;
INSERT OVERWRITE by_text SELECT id, p FROM src WHERE id % 20 = 19;
INSERT OVERWRITE by_text SELECT -id, p FROM src WHERE id IN (1, 4, 13);
SELECT IF(id IN (1, 4, 13), -id, id * 2), nullif(p, '') FROM src WHERE id < 14 ==> SELECT n, p FROM by_text;
SET spark.sql.sources.partitionOverwriteMode=static;
INSERT OVERWRITE by_text PARTITION (p = 'k=v') SELECT id FROM src WHERE id % 20 = 19;
SELECT nullif(p, '') FROM src WHERE id < 14 AND id <> 2 ==> SELECT p FROM by_text;
