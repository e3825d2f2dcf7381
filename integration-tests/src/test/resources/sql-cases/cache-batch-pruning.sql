-- A filter on a cached table skips only batches that cannot match, for binary, NaN, wide decimals, long text and columns with no type.
SET spark.sql.inMemoryColumnarStorage.batchSize=4;
CREATE TABLE src USING parquet AS SELECT CAST(id AS INT) id, IF(id BETWEEN 8 AND 11, NULL, unhex(lpad(hex(id * 9), 2, '0'))) bin,
  CASE WHEN id IN (0, 5, 20, 21, 22, 23) THEN double('NaN') WHEN id = 13 THEN double('-0.0') WHEN id = 27 THEN double('-Infinity') ELSE id - 6 END d,
  CAST(concat(id - 14, '0000000000000000000000.5') AS DECIMAL(30, 1)) m, concat(repeat('p', 70), IF(id % 8 < 4, 'é', 'z'), id) s, id % 9 = 0 b,
  TIMESTAMP_NTZ '1969-12-31 23:59:50' + make_dt_interval(0, 0, 0, id) ntz, make_ym_interval(0, CAST(id AS INT) - 9) ym FROM range(0, 28, 1, 1);
CREATE TABLE twin USING parquet AS SELECT * FROM src;
CACHE TABLE c AS SELECT *, NULL nothing, named_struct('n', NULL, 'i', id) box, make_interval(0, id, 0, 1) gap, s COLLATE UTF8_LCASE loose FROM src;
SELECT id, hex(bin) FROM c WHERE bin = X'09' OR bin = X'F3' ==> SELECT id, hex(bin) FROM twin WHERE bin = X'09' OR bin = X'F3';
SELECT id FROM c WHERE bin > X'7F' ==> SELECT id FROM twin WHERE bin > X'7F';
SELECT id FROM c WHERE bin IS NULL ==> SELECT id FROM twin WHERE bin IS NULL;
SELECT id, d FROM c WHERE d > 100 ==> SELECT id, d FROM twin WHERE d + 0 > 100;
SELECT id, d FROM c WHERE d = double('NaN') ==> SELECT id, d FROM twin WHERE isnan(d);
SELECT id, d FROM c WHERE d IN (0, -4) ==> SELECT id, d FROM twin WHERE d + 0 IN (0, -4);
SELECT id FROM c WHERE m BETWEEN -20000000000000000000000.5 AND 0.5 ==> SELECT id FROM twin WHERE m BETWEEN -20000000000000000000000.5 AND 0.5;
SELECT id FROM c WHERE startswith(s, concat(repeat('p', 70), 'é1')) ==> SELECT id FROM twin WHERE startswith(s, concat(repeat('p', 70), 'é1'));
-- runs: with host rows
SELECT id FROM c WHERE loose = concat(repeat('P', 70), 'Z5') ==> SELECT id FROM twin WHERE id = 5;
SELECT id FROM c WHERE ntz < TIMESTAMP_NTZ '1970-01-01 00:00:00' AND ym <= INTERVAL '0' MONTH AND b ==> SELECT id FROM twin WHERE id IN (0, 9);
SELECT id + 1, nothing, box, gap FROM c WHERE nothing IS NULL AND id > 24 ==> SELECT id + 1, NULL, named_struct('n', NULL, 'i', id), make_interval(0, id, 0, 1) FROM twin WHERE id > 24;
UNCACHE TABLE c;
