-- A session lasts until a row starts after all earlier rows of its key have ended. Rows that only touch are one session.
CREATE TABLE t USING parquet AS SELECT id, nullif(int(id % 4), 3) k, IF(id % 41 = 0, NULL, timestamp_seconds(pmod(hash(id), 400) * 60 - 9000)) ts, 's' || id % 3 s FROM range(0, 900, 1, 1);
SELECT k, session_window, count(*), sum(id) FROM t GROUP BY k, session_window(ts, '2 minutes');
SELECT session_window.end, s, max(s || id), min(ts), k FROM t GROUP BY session_window(ts, '5 minutes'), k, s;
SELECT k, session_window, collect_list(id), median(id) FROM t GROUP BY k, session_window(to_timestamp_ntz(ts), '1 minute');
SELECT session_window, k FROM t GROUP BY k, session_window(ts, '90 seconds');
SELECT k, session_window, count(DISTINCT s), sum(id) FROM t GROUP BY k, session_window(ts, '3 minutes');
-- runs: with host rows
SELECT k, session_window, count(*) FROM t GROUP BY k, session_window(ts, CASE id % 50 WHEN 0 THEN '20 minutes' WHEN 1 THEN '0 seconds' ELSE '1 minute' END);
-- runs: with a replay
SELECT k, session_window, collect_list(id), percentile(IF(id = 7, -0.0D, id), 0.3) FROM t GROUP BY k, session_window(ts, '1 minute');
-- runs: partly on Spark
SELECT count(*), session_window FROM t GROUP BY s COLLATE UTF8_LCASE, session_window(ts, '2 minutes');
-- runs: with host rows
SELECT k, session_window, percentile_approx(id, 0.4, 2), max(id) FROM t GROUP BY k, session_window(ts, '9 minutes');
