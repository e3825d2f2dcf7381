-- Patterns print signed and long years, eras and cut fractions as java.time does, and parsing is strict about widths, leftovers and days that do not exist.
SET spark.sql.session.timeZone=Europe/Amsterdam;
CREATE TABLE t USING parquet AS SELECT id, CAST(s AS TIMESTAMP) ts FROM VALUES
  (1, '2024-12-30 00:00:00.000999'), (2, '2023-01-01 12:05:09.9999'), (3, '1969-12-31 23:59:59.05'), (4, '0042-03-04 05:06:07'), (5, '0000-06-01 00:30:00'), (6, '-0321-02-03 13:00:00'),
  (7, '+23456-07-08 09:10:11'), (8, '1582-10-10 12:00:00'), (9, '2022-10-30 00:30:00Z'), (10, '2022-10-30 01:30:00Z'), (11, NULL) AS v(id, s);
CREATE TABLE s USING parquet AS SELECT * FROM VALUES
  (1, '2024-02-29 07:08:09'), (2, '2023-02-29 07:08:09'), (3, '2024-2-9 7:08:09'), (4, '2024-02-29 07:08:09.4'), (5, '2024-02-29 07:08:09.123456'), (6, '2024-02-29 24:00:00'), (7, '2024-02-29 23:59:60'), (8, ' 2024-02-29 07:08:09'),
  (9, '2022-03-27 02:30:00'), (10, '2022-10-30 02:30:00'), (11, '+12024-01-01 00:00:00'), (12, '20240229'), (13, '3 mAR 68 12:15 am -0330'), (14, ''), (15, NULL) AS v(id, s);
SELECT id, date_format(ts, 'yyyy-MM-dd HH:mm:ss'), date_format(ts, 'yyyyMMdd'), date_format(ts, 'y/M/d G'), date_format(ts, 'yy'), date_format(ts, 'S SSS SSSSSS SSSSSSSSS'), date_format(ts, 'D DDD Q QQQ') FROM t;
SELECT id, date_format(ts, 'h K k a'), date_format(ts, 'E EEEE MMM MMMM'), date_format(ts, 'XXX xxxxx Z VV'), date_format(ts, "HH'h''s' 'at' yyyy年"), date_format(CAST(ts AS DATE), 'dd HH'), from_unixtime(unix_seconds(ts), 'yyyy-MM-dd HH:mm') FROM t;
-- runs: with host rows
SELECT id, unix_micros(try_to_timestamp(s, 'yyyy-MM-dd HH:mm:ss')), unix_micros(try_to_timestamp(s, 'y-M-d H:m:s')), unix_micros(try_to_timestamp(s, 'yyyy-MM-dd HH:mm:ss.SSS')), unix_micros(try_to_timestamp(s, 'yyyy-MM-dd HH:mm:ss[.SSSSSS]')),
  unix_micros(try_to_timestamp(s, 'yyyyMMdd')), unix_micros(try_to_timestamp(s, 'd MMM yy hh:mm a Z')), unix_micros(try_to_timestamp(s)) FROM s;
SET spark.sql.ansi.enabled=false;
-- runs: with host rows
SELECT id, unix_timestamp(s), unix_date(to_date(s, 'yyyy-MM-dd')), unix_date(to_date(s, 'yyyyMMdd')), CAST(to_timestamp_ntz(s, 'yyyy-MM-dd HH:mm:ss') AS STRING) FROM s;
SET spark.sql.legacy.timeParserPolicy=LEGACY;
-- runs: with host rows
SELECT id, unix_timestamp(s), unix_micros(to_timestamp(s, 'yyyy-MM-dd HH:mm:ss.SSS')), unix_date(to_date(s, 'yyyy-MM-dd')) FROM s;
-- runs: with host rows
SELECT id, date_format(ts, 'yyyy-MM-dd YYYY ww u') FROM t;
-- The rest fail on purpose.
SET spark.sql.legacy.timeParserPolicy=EXCEPTION;
SELECT unix_timestamp(s) FROM s WHERE id = 4;
SET spark.sql.legacy.timeParserPolicy=CORRECTED;
SET spark.sql.ansi.enabled=true;
SELECT to_timestamp(s, 'yyyy-MM-dd HH:mm:ss') FROM s WHERE id < 3;
