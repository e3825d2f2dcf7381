-- Values of types that no kernel reads pass through filters, conditionals and fan-outs untouched.
CREATE TABLE t USING parquet AS SELECT id, IF(id % 3 = 0, NULL, map(id, array('v', NULL))) m, IF(id % 4 = 0, NULL, parse_json('{"k": ' || id || '}')) v,
  collate(string(id), 'UTF8_LCASE') c, named_struct('m', map('k', id), 'n', id) s, array(map(1, id)) a, INTERVAL 3 MONTH * id ym, INTERVAL 7 HOUR * id dt FROM range(0, 300, 1, 1);
-- From 4.1 on, Spark would take the variant apart in the scan and put it together in a projection of its own.
SET spark.sql.variant.pushVariantIntoScan=false;
SELECT * FROM t WHERE id % 7 < 3;
SELECT id + 1, m IS NULL, IF(id > 100, m, NULL), coalesce(v, v), NULL FROM t WHERE v IS NOT NULL;
SELECT explode(array(id, -id)), m, c FROM t WHERE id < 9;
SELECT ym + ym, -dt, dt - dt, abs(-ym), hash(ym, dt) FROM t WHERE ym > INTERVAL 1 YEAR AND dt <> INTERVAL 70 HOUR;
-- runs: with host rows
SELECT m[id], id * 2 FROM t WHERE c <> '5' AND id % 2 = 1;
-- runs: with host rows
SELECT string(i), n FROM (SELECT make_interval(0, CAST(id AS INT), 1) i, NULL n, id FROM t DISTRIBUTE BY id LIMIT 1000) WHERE id % 5 = 1;
