-- NULL and empty are kept apart at each level of nested Parquet, in both list layouts, across pages, and when only some fields, or none that the file has, are read.
CREATE TEMPORARY VIEW src AS SELECT CAST(id AS INT) id,
  CASE id % 7 WHEN 0 THEN NULL WHEN 1 THEN array() WHEN 2 THEN array(NULL) WHEN 3 THEN array(array(), NULL, array(NULL)) WHEN 4 THEN array(sequence(0L, id)) ELSE array(array(id, NULL), array(-id)) END grid,
  IF(id % 5 = 0, NULL, named_struct('a', nullif(id % 3, 0), 'inner', IF(id % 5 = 1, NULL, named_struct('s', IF(id % 5 = 2, NULL, repeat('é', CAST(id % 4 AS INT))), 'm', CAST(-id / 8 AS DECIMAL(22, 3)))))) box,
  CASE id % 4 WHEN 0 THEN NULL WHEN 1 THEN array() ELSE array(named_struct('k', id, 'on', id % 3 = 0), NULL, named_struct('k', NULL, 'on', NULL)) END items,
  CASE id % 6 WHEN 0 THEN NULL WHEN 1 THEN map() WHEN 2 THEN map('x', NULL) ELSE map('x', array(id), '', array(), 'y', array(NULL)) END tags FROM range(0, 210, 1, 1);
CREATE TABLE t USING parquet OPTIONS ('parquet.page.row.count.limit' '16', 'parquet.page.size.row.check.min' '4') AS SELECT * FROM src;
SET spark.sql.parquet.writeLegacyFormat=true;
CREATE TABLE old USING parquet OPTIONS ('parquet.writer.version' 'v2') AS SELECT * FROM src;
SET spark.sql.parquet.writeLegacyFormat=false;
INSERT OVERWRITE DIRECTORY '${spark.sql.warehouse.dir}/nested_parquet_levels' USING parquet SELECT id, box, items FROM src;
CREATE TABLE later (id INT, box STRUCT<added: INT, INNER: STRUCT<added: STRING>>, items ARRAY<STRUCT<added: INT, k: BIGINT>>) USING parquet LOCATION '${spark.sql.warehouse.dir}/nested_parquet_levels';
-- runs: with host rows
SELECT id + 1, grid, box, items, map_entries(tags) FROM t ==> SELECT id + 1, grid, box, items, map_entries(tags) FROM src;
-- runs: with host rows
SELECT id + 1, grid, box, items, map_entries(tags) FROM old ==> SELECT id + 1, grid, box, items, map_entries(tags) FROM src;
-- runs: with host rows
SELECT id, box.inner.s, box.inner IS NULL, items.k, size(grid), get(get(grid, 0), 0), tags['x'] FROM t WHERE id IN (15, 16, 17, 101, 209) OR id BETWEEN 60 AND 70;
-- runs: with host rows
SELECT count(box), count(box.a), count(box.inner), count(box.inner.s), sum(box.inner.m), count(items), count(tags['']) FROM t;
-- runs: with host rows
SELECT id, map_keys(tags), items.on FROM old WHERE box.a IS NULL AND box.inner.m < -20;
SELECT id, pos, item.k, item IS NULL FROM t LATERAL VIEW OUTER posexplode(items) x AS pos, item WHERE id < 9;
SELECT id, box, box IS NULL, box.inner IS NULL, items FROM later WHERE id < 12;
SELECT id, box.added, items.added FROM later WHERE id < 12;
SET spark.sql.legacy.parquet.returnNullStructIfAllFieldsMissing=true;
SELECT id, box, items FROM later WHERE id < 12;
