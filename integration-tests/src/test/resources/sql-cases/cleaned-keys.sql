-- Parsed values and new text serve as filter operands, and as keys to group, join, sort and shuffle by.
SET spark.sql.session.timeZone=Australia/Lord_Howe;
CREATE TABLE t USING parquet AS SELECT id, concat_ws('|', IF(id % 11 = 0, 'n/a', string(id % 40)), id % 7 || '.' || id % 3, '2021-4-' || id % 9) line,
  timestamp_seconds(1617400000 + id * 120) ts FROM range(0, 1500, 1, 1);
CREATE TABLE codes USING parquet AS SELECT id * 100000000000000000L code, int(id) n FROM range(0, 30, 1, 1);
SELECT try_cast(split_part(line, '|', -1) AS DATE) day, date_trunc('HOUR', ts) hour, sum(CAST(split_part(line, '|', 2) AS DECIMAL(4, 1))) FROM t
  WHERE instr(line, '.2') > 0 GROUP BY day, hour;
SELECT replace(line, '|', ', ') k, count(*) FROM t GROUP BY k;
SELECT /*+ SHUFFLE_HASH(codes) */ id, code FROM t JOIN codes ON lpad(split_part(line, '|', 1), 60, '0') = lpad(n, 60, '0');
SELECT id FROM t ORDER BY replace(line, '.'), id;
SELECT /*+ REPARTITION(3, k) */ * FROM (SELECT lpad(id % 50, 4, '0') k, id FROM t);
CREATE TABLE notes USING parquet AS SELECT id, repeat('a b', 200) || id note FROM range(0, 500, 1, 1);
SELECT /*+ BROADCAST(b) */ a.id, b.id FROM notes a JOIN notes b ON replace(a.note, ' ', '_') = replace(b.note, ' b', '_b');
SELECT w.start, w.end FROM (SELECT window(ts, '90 minutes') w FROM t);
-- runs: with host rows
SELECT try_to_timestamp('+1' || split_part(line, '|', 3), 'yyyy-MM-dd'), try_cast(id || 'e99999' AS DECIMAL(9, 2)) FROM t WHERE id < 2;
-- runs: with host rows, or partly on Spark
SELECT instr(line COLLATE UTF8_LCASE, 'N/A'), CAST(id AS STRING COLLATE UTF8_LCASE) FROM t;
SET spark.sql.legacy.timeParserPolicy=LEGACY;
-- runs: with host rows
SELECT try_to_timestamp(split_part(line, '|', 3), 'yyyy-MM-dd'), string(date_from_unix_date(-800000 - int(id))) FROM t;
SET spark.sql.legacy.timeParserPolicy=CORRECTED;
-- runs: with host rows
SELECT length(lpad(line, 300000 - int(id), '.')) FROM t WHERE id < 2;
-- runs: with host rows
SELECT split_part(CAST(x'ff7c' AS STRING) || line, '|', 1) = CAST(x'ff' AS STRING) FROM t WHERE id < 2;
