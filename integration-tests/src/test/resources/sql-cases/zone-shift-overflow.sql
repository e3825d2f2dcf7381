-- Shifting a timestamp between zones works up to the ends of the range, and fails instead of wrapping beyond them.
CREATE TABLE t USING parquet AS SELECT * FROM VALUES (1, 9223372036854775807L), (2, 9223372036854775807L - 7200000000L), (3, 9223372036854775807L - 90000000000L),
  (4, -9223372036854775808L), (5, -9223372036854775808L + 90000000000L), (6, 253402300799999999L), (7, 9000000000000000000L), (8, -1L), (9, NULL) AS v(id, us);
-- runs: with a replay
SELECT id, unix_micros(to_utc_timestamp(timestamp_micros(us), '-18:00')), unix_micros(from_utc_timestamp(timestamp_micros(us), 'Europe/Dublin')) FROM t WHERE id IN (3, 5, 6, 7, 8, 9);
SELECT id, unix_micros(from_utc_timestamp(timestamp_micros(us), 'PST')), unix_micros(from_utc_timestamp(timestamp_micros(us), 'GMT+5:45')),
  unix_micros(to_utc_timestamp(timestamp_micros(us), '-00:00:31')), unix_micros(to_utc_timestamp(timestamp_micros(us), 'Africa/Casablanca')) FROM t WHERE id > 5;
SELECT id, unix_micros(from_utc_timestamp(timestamp_micros(us), 'UTC')), unix_micros(to_utc_timestamp(timestamp_micros(us), 'Z')) FROM t;
-- runs: with a replay
SELECT id, unix_micros(from_utc_timestamp(timestamp_micros(us), '+02:00')) FROM t WHERE id = 2;
SELECT id, year(timestamp_micros(us)), hour(timestamp_micros(us)), CAST(CAST(timestamp_micros(us) AS DATE) AS STRING), CAST(timestamp_micros(us) AS BIGINT) FROM t;
-- These three fail on purpose.
SELECT unix_micros(to_utc_timestamp(timestamp_micros(us), '-03:00')) FROM t WHERE id = 2;
SELECT unix_micros(from_utc_timestamp(timestamp_micros(us), 'America/Lima')) FROM t WHERE id = 4;
SELECT unix_micros(date_trunc('day', timestamp_micros(us))) FROM t WHERE id = 4;
-- Spark itself wraps here.
-- runs: with a replay, or on the GPU
SELECT unix_micros(date_trunc('second', timestamp_micros(us))) FROM t WHERE id = 4;
