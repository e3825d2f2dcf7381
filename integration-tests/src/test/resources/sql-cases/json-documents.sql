-- Everyday JSON: several paths over one document, schemas that the optimizer prunes, arrays, and writing.
CREATE TABLE events USING parquet AS SELECT id,
  IF(id % 50 = 7, NULL, concat('{"item":{"id":', id, ',"name":"item ', conv(id, 10, 36), '","price":', id % 997, '.5},"qty":', id % 7 + 1, ',"coupon":', IF(id % 9 = 0, '"SAVE10"', 'null'), ',"ab":"v', id % 4, '"}')) payload
FROM range(0, 3000, 1, 2);
CREATE TABLE orders USING parquet AS SELECT * FROM VALUES
  (1, r'{ "lines": [ {"sku": "caf\u00e9", "n": 2, "tags": ["a", null]}, null, {"sku": "né \"q\"", "tags": []} ], "day": "2024-02-29" }'),
  (2, '{"lines": [], "day": null} and more'), (3, '{}'), (4, ' '), (5, NULL), (6, '{"lines": [{"sku": {"x": [1.50, 1e3]}, "n": -7}]}') AS v(id, j);
CREATE TABLE dirty USING parquet AS SELECT * FROM VALUES ('{"a": 1}'), ('{"a": "one"}'), ('{"a": 1, "a": 2}'), ('{"a": 3000000000}'), ('{"a": 1'), ('[{"a": 1}]'), ('null') AS v(j);
SELECT get_json_object(payload, '$.ab') ab, sum(CAST(get_json_object(payload, '$.item.price') AS DOUBLE) * CAST(get_json_object(payload, '$.qty') AS INT)) FROM events GROUP BY 1;
SELECT p.coupon, sum(p.qty), max(p.item.name) FROM (SELECT from_json(payload, 'item STRUCT<id: BIGINT, name: STRING>, qty INT, coupon STRING') p FROM events) GROUP BY 1;
SELECT id, from_json(j, 'lines ARRAY<STRUCT<sku: STRING, n: INT, tags: ARRAY<STRING>>>, day DATE') FROM orders;
SELECT id, line.n FROM orders LATERAL VIEW OUTER explode(from_json(j, 'lines ARRAY<STRUCT<n: INT>>').lines) AS line;
SELECT id, to_json(from_json(j, 'lines ARRAY<STRUCT<sku: STRING, n: INT>>')), get_json_object(j, 'no path'), get_json_object(j, NULL) FROM orders;
SELECT id, json_tuple(j, 'day', 'lines', CAST(NULL AS STRING), 'day') FROM orders;
-- runs: with host rows
SELECT j, from_json(j, 'a INT') FROM dirty;
-- runs: with host rows
SELECT from_json(j, 'a INT', map('allowComments', 'true')), from_json(j, 'a INT, _corrupt_record STRING'), from_json(j, 'MAP<STRING, INT>') FROM dirty;
SET spark.sql.jsonGenerator.ignoreNullFields = false;
SELECT to_json(named_struct('id', nullif(id, 2), 'in', IF(id > 3, struct(nullif(id, 4) n), NULL))) FROM orders;
