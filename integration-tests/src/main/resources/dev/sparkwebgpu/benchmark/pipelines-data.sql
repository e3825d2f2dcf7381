-- Model-written data for pipelines.sql. Each named statement writes the table of that name in the folder ${data}.
-- There are ${vectors} vectors, and 30 times as many events. The function u gives uniform numbers from 0 to 1.
CREATE OR REPLACE TEMP FUNCTION u(id BIGINT, k INT) RETURNS DOUBLE RETURN pmod(xxhash64(id, k), 1000000007) / 1000000007D;

-- events
INSERT OVERWRITE DIRECTORY '${data}/events' USING parquet
SELECT id event_id, usr user_id, timestamp_micros(1780000000000000 + id * (40000000000 div ${vectors}) + CAST(u(id, 1) * 5e7 AS BIGINT)) ts, kind,
  CAST(u(id, 2) * 500 AS DECIMAL(10, 2)) amount, u(id, 3) * 140 - 70 lat, u(id, 4) * 360 - 180 lon, pmod(xxhash64(usr, 5), 4294967296) ip,
  concat('https://shop', item % 50, '.example/', kind, '/', item, '?utm_source=', elt(CAST(id % 3 + 1 AS INT), 'mail', 'search', 'social'), '&s=', hex(hash(usr))) url,
  concat('Mozilla/5.0 (', elt(CAST(usr % 3 + 1 AS INT), 'Windows NT 10.0', 'iPhone', 'X11'), ') AppleWebKit/537.36 ', IF(usr % 5 = 0, 'Firefox/', 'Chrome/'), 110 + usr % 23, '.0.', usr % 977) agent,
  concat(elt(CAST(usr % 4 + 1 AS INT), ' Ann.', 'JOSÉ_', 'li-', 'Max'), usr, '@Mail', usr % 7, '.example ') email,
  concat('{"item":{"id":', item, ',"name":"item ', conv(item, 10, 36), '","price":', item % 997, '.5},"qty":', id % 7 + 1, ',"coupon":', IF(id % 9 = 0, '"SAVE10"', 'null'), ',"ab":"v', usr % 4, '"}') payload,
  named_struct('os', elt(CAST(usr % 3 + 1 AS INT), 'windows', 'ios', 'linux'), 'screen', named_struct('w', CAST(800 + usr % 1200 AS INT), 'h', CAST(600 + usr % 500 AS INT))) device,
  map('country', concat('c', usr % 60), 'plan', concat('p', usr % 4)) tags
FROM (SELECT id, CAST(pow(u(id, 6), 2) * ${vectors} * 2 AS BIGINT) usr, CAST(pow(200000, u(id, 7)) AS BIGINT) item,
        elt(CAST(pow(5, u(id, 8)) AS INT), 'view', 'click', 'cart', 'buy') kind FROM range(0, ${vectors} * 30L, 1, 32));

CREATE TEMP VIEW generated_events USING parquet OPTIONS (path '${data}/events');

-- events_csv
INSERT OVERWRITE DIRECTORY '${data}/events_csv' USING csv OPTIONS (header 'true')
SELECT event_id, user_id, ts, kind, amount, lat, url FROM generated_events WHERE event_id % 3 = 0;

-- events_json
INSERT OVERWRITE DIRECTORY '${data}/events_json' USING json
SELECT event_id, user_id, ts, kind, amount, device, url FROM generated_events WHERE event_id % 3 = 0;

-- events_zstd
INSERT OVERWRITE DIRECTORY '${data}/events_zstd' USING parquet OPTIONS (compression 'zstd')
SELECT event_id, user_id, ts, kind, amount, lat, lon FROM generated_events;

-- vectors
INSERT OVERWRITE DIRECTORY '${data}/vectors' USING parquet
SELECT id, transform(sequence(1, 128), k -> CAST(hash(id, k) / 2147483648D AS FLOAT)) v FROM range(0, ${vectors}, 1, 32);
