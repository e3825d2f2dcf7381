-- Every pair of scalar types that Spark can cast: words as booleans, ISO timestamps with offsets, seconds as timestamps, intervals as literals, integers as bytes.
SET spark.sql.session.timeZone=America/New_York;
CREATE TABLE t USING parquet AS SELECT * FROM VALUES
  (1, ' TRUE ', '2024-03-10 02:30:00', '1 02:03:04.5', 1.5D, 1700000000L), (2, 'n', '2024-11-03T01:30:00.123456789Z', '-0 00:00:00.000001', -0.0000005D, -1L),
  (3, 'Yes', '2024-3-9 1:2:3 +5:30', "INTERVAL '-3 23:59:59' DAY TO SECOND", 1.7E9D, 0L), (4, '0', '2024', '0 0:0:0', 0.1D, 255L), (5, NULL, NULL, NULL, NULL, NULL),
  (6, 'on', '2024-02-30', '1 day', double('NaN'), 9223372036854775807L), (7, 'tr', '2024-01-01 00:00:00 Europe/Paris', '1 24:00:00', 1.0E300D, -9223372036854775807L) AS v(id, word, time, span, d, l);
SELECT id, CAST(word AS BOOLEAN), CAST(CAST(word AS BOOLEAN) AS STRING), to_timestamp(time), to_timestamp_ntz(time), CAST(CAST(time AS TIMESTAMP) AS STRING) FROM t WHERE id <= 5;
SELECT id, CAST(CAST(span AS INTERVAL DAY TO SECOND) AS STRING), CAST(CAST(span AS INTERVAL DAY TO SECOND) AS DECIMAL(12, 3)), CAST(CAST(l AS INTERVAL MONTH) AS STRING) FROM t WHERE id <= 5;
SELECT id, CAST(d AS TIMESTAMP), CAST(l AS TIMESTAMP), CAST(CAST(d AS TIMESTAMP) AS DOUBLE), CAST(d AS DECIMAL(38, 25)) FROM t WHERE id <= 5;
SELECT id, try_cast(word AS BOOLEAN), try_to_timestamp(time), unix_micros(try_cast(d AS TIMESTAMP)), unix_micros(CAST(l AS TIMESTAMP)) FROM t WHERE id <= 6;
SELECT id, CAST(concat(id, '.', id, 'e-', id) AS FLOAT), CAST(concat('2024-01-0', id, 'T00:00:00+0', id) AS TIMESTAMP), CAST(upper(word) || ' ' AS BOOLEAN) FROM t WHERE id <= 5;
-- The order of ties is open.
SELECT id + 1, CAST(nothing AS INT), CAST(nothing AS STRING), CAST(nothing AS ARRAY<DATE>) FROM (SELECT id, NULL nothing FROM t DISTRIBUTE BY id);
SELECT CAST(word AS BOOLEAN) FROM t;
SELECT CAST(time AS TIMESTAMP) FROM t;
SELECT CAST(d AS TIMESTAMP) FROM t;
-- runs: with host rows
SELECT id, try_cast(time AS TIMESTAMP), try_cast(span AS INTERVAL DAY TO SECOND) FROM t;
SET spark.sql.ansi.enabled=false;
SELECT id, CAST(l AS BINARY), CAST(id AS BINARY), CAST(CAST(l AS SMALLINT) AS BINARY), CAST(CAST(l AS TINYINT) AS BINARY), CAST(word AS BOOLEAN) FROM t;
SELECT id, unix_micros(CAST(id > 2 AS TIMESTAMP)), CAST(timestamp_micros(l) AS BOOLEAN), CAST(timestamp_micros(l) AS INT), CAST(date_from_unix_date(id) AS INT) FROM t;
SELECT CAST(span AS INTERVAL DAY TO SECOND) FROM t;
