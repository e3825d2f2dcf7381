-- Formatted times work as keys, web-server times are read with their offsets, and times are made from their fields.
SET spark.sql.session.timeZone=America/New_York;
CREATE TABLE t USING parquet AS SELECT CAST(id AS INT) id, IF(id % 50 = 7, NULL, timestamp_seconds(1709900000 + id * 997)) ts, CAST(id / 8 AS DECIMAL(10, 2)) amount FROM range(600);
CREATE TABLE log USING parquet AS SELECT * FROM VALUES
  (1, '10/Oct/2000:13:55:36 -0700'), (2, '29/FEB/2024:23:59:59 +0530'), (3, '29/Feb/2023:00:00:00 +0000'), (4, '10/October/2000:13:55:36 -0700'), (5, '-'), (6, NULL) AS v(id, line);
SELECT date_format(ts, 'yyyy-MM-dd HH') hour, sum(amount) FROM t GROUP BY 1;
SELECT dayname(ts), monthname(ts), next_day(ts, 'Fri'), count(*) FROM t WHERE date_format(ts, 'a') = 'PM' GROUP BY ALL;
SELECT id, from_unixtime(id * 86400), to_timestamp_ltz(date_format(ts, "yyyy-MM-dd'T'HH:mm:ssXXX"), "yyyy-MM-dd'T'HH:mm:ss[.SSS]XXX") = ts FROM t;
SELECT id, try_to_timestamp(line, 'dd/MMM/yyyy:HH:mm:ss Z') FROM log;
SELECT id, to_date(line, 'dd/MMM/yyyy:HH:mm:ss Z'), to_timestamp_ntz(line, 'dd/MMM/yyyy:HH:mm:ss Z') FROM log WHERE id < 3;
SELECT id, months_between(ts, DATE '2023-01-31'), make_timestamp_ltz(2024, 3, 10, id % 24, id % 60, id % 61), make_timestamp(2024, 10, 27, id % 24, 30, amount / 2, 'Europe/Berlin'),
  try_make_timestamp_ltz(2023, id % 14, 29, 0, 0, 0), make_timestamp_ntz(id, 1, 1, 0, 0, 0), make_dt_interval(id, 1, 2, amount), make_ym_interval(id, -5) FROM t;
SET spark.sql.session.timeZone=UTC;
SELECT id, date_format(ts, 'EEE, dd MMM yyyy HH:mm:ss z') FROM t;
-- The rest fail on purpose.
SELECT to_timestamp(line, 'dd/MMM/yyyy:HH:mm:ss Z') FROM log WHERE id = 3;
SELECT make_timestamp(2023, 2, 28 + id, 0, 0, 0) FROM log;
SELECT make_timestamp(2023, 2, 28, 0, 0, 59.5 + id) FROM log WHERE id = 1;
SELECT make_ym_interval(id * 100000000) FROM log;
SELECT try_make_timestamp(id * 100000, 1, 1, 0, 0, 0) FROM log;
