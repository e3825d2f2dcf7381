-- Model-written steps of everyday pipelines, over the tables of pipelines-data.sql in the folder ${data}.
-- The function tier is a Java UDF, which the class Pipelines registers.
CREATE TEMP VIEW events USING parquet OPTIONS (path '${data}/events');
CREATE TEMP VIEW events_zstd USING parquet OPTIONS (path '${data}/events_zstd');
CREATE TEMP VIEW vectors USING parquet OPTIONS (path '${data}/vectors');
CREATE TEMP VIEW events_csv (event_id BIGINT, user_id BIGINT, ts TIMESTAMP, kind STRING, amount DECIMAL(10, 2), lat DOUBLE, url STRING)
USING csv OPTIONS (path '${data}/events_csv', header 'true');
CREATE TEMP VIEW events_json (event_id BIGINT, user_id BIGINT, ts TIMESTAMP, kind STRING, amount DECIMAL(10, 2), device STRUCT<os: STRING, screen: STRUCT<w: INT, h: INT>>, url STRING)
USING json OPTIONS (path '${data}/events_json');
CREATE TABLE copied (event_id BIGINT, user_id BIGINT, ts TIMESTAMP, kind STRING, amount DECIMAL(10, 2), lat DOUBLE, url STRING)
USING parquet LOCATION '${data}/output/copied';
CREATE TABLE by_day (event_id BIGINT, user_id BIGINT, ts TIMESTAMP, kind STRING, amount DECIMAL(10, 2), url STRING, day DATE)
USING parquet PARTITIONED BY (day) LOCATION '${data}/output/by_day';

-- json_path
SELECT get_json_object(payload, '$.ab') ab, sum(CAST(get_json_object(payload, '$.item.price') AS DOUBLE) * CAST(get_json_object(payload, '$.qty') AS INT)) FROM events GROUP BY 1;

-- from_json
SELECT p.coupon, sum(p.qty), max(p.item.name) FROM (SELECT from_json(payload, 'item STRUCT<id: BIGINT, name: STRING>, qty INT, coupon STRING') p FROM events) GROUP BY 1;

-- regex
SELECT regexp_extract(agent, '(Chrome|Firefox)/([0-9]+)', 2) version, count(*), max(regexp_replace(url, '[0-9]+', 'N')) FROM events WHERE url RLIKE 'utm_source=(mail|search)' GROUP BY 1;

-- split_url
SELECT split(url, '/')[3] section, parse_url(url, 'HOST') host, count(*) FROM events GROUP BY 1, 2;

-- clean_text
SELECT substring_index(lower(trim(email)), '@', -1) domain, count(*), max(initcap(kind)) FROM events GROUP BY 1;

-- hash_keys
SELECT kind, max(sha2(concat_ws('|', user_id, email), 256)), min(md5(url)) FROM events GROUP BY 1;

-- format_time
SELECT date_format(ts, 'yyyy-MM-dd HH') hour, sum(amount) FROM events GROUP BY 1;

-- math
SELECT kind, avg(12742 * asin(sqrt(pow(sin(radians(lat - 48.1) / 2), 2) + cos(radians(lat)) * 0.6678 * pow(sin(radians(lon - 11.6) / 2), 2)))), avg(log1p(amount)) FROM events GROUP BY 1;

-- nested
SELECT device.os, tags['country'], avg(device.screen.w), sum(amount) FROM events WHERE tags['plan'] <> 'p0' GROUP BY 1, 2;

-- collect
SELECT size(kinds), count(*), sum(size(spent)) FROM (SELECT collect_set(kind) kinds, collect_list(amount) spent FROM events GROUP BY user_id) GROUP BY 1;

-- sketches
-- unchecked: p95
SELECT kind, approx_count_distinct(user_id), percentile_approx(amount, 0.95) p95, max_by(user_id, event_id) FROM events GROUP BY 1;

-- sessions
SELECT count(*), max(n) FROM (SELECT count(*) n FROM (SELECT user_id, sum(starts) OVER (PARTITION BY user_id ORDER BY ts, event_id) session FROM (
  SELECT *, IF(unix_timestamp(ts) - unix_timestamp(lag(ts) OVER (PARTITION BY user_id ORDER BY ts, event_id)) <= 1800, 0, 1) starts FROM events)) GROUP BY user_id, session);

-- range_frame
SELECT max(spent), sum(spent) FROM (SELECT sum(amount) OVER (PARTITION BY user_id ORDER BY unix_timestamp(ts) RANGE BETWEEN 3600 PRECEDING AND CURRENT ROW) spent FROM events);

-- range_join
SELECT band, count(*) FROM events JOIN (SELECT id band, id * 21474836 lo, id * 21474836 + 21474835 hi FROM range(200)) ON ip BETWEEN lo AND hi GROUP BY 1;

-- udf
SELECT tier(user_id), kind, count(DISTINCT user_id), sum(amount) FROM events WHERE amount > 10 GROUP BY 1, 2;

-- cosine
SELECT id, aggregate(zip_with(v, q, (a, b) -> a * b), 0D, (s, x) -> s + x) / sqrt(aggregate(v, 0D, (s, x) -> s + x * x)) score
FROM vectors CROSS JOIN (SELECT v q FROM vectors WHERE id = 7 LIMIT 1) ORDER BY score DESC LIMIT 10;

-- zstd
SELECT kind, sum(amount), max(ts), avg(lat) FROM events_zstd WHERE lon > 0 GROUP BY 1;

-- csv_to_parquet
INSERT OVERWRITE copied SELECT * FROM events_csv WHERE kind <> 'cart';

-- json_scan
SELECT device.os, kind, sum(amount), max(ts) FROM events_json GROUP BY 1, 2;

-- filter_write
INSERT OVERWRITE copied SELECT event_id, user_id, ts, kind, amount * 0.9, lat, url FROM events WHERE amount > 50;

-- partitioned_write
INSERT OVERWRITE by_day SELECT event_id, user_id, ts, kind, amount, url, to_date(ts) FROM events;
