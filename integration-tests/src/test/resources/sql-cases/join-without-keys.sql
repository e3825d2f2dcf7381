-- A join with no equal keys emits each unmatched row once, whichever side is broadcast, however many tasks probe it, and when a side is empty.
SET spark.sql.files.maxPartitionBytes=1k;
SET spark.sql.files.openCostInBytes=1k;
CREATE TABLE l USING parquet AS SELECT CAST(id AS INT) id, element_at(array(-5D, 2D, 2D, NULL, double('NaN'), double('-0.0'), 40D, 7D, 100D), CAST(id AS INT) + 1) x FROM range(0, 9, 1, 3);
CREATE TABLE r USING parquet AS SELECT CAST(id AS INT) rid, element_at(array(0D, 1D, NULL, 50D, 30D, 200D), CAST(id AS INT) + 1) lo, element_at(array(2D, 7D, 9D, 45D, NULL, double('NaN')), CAST(id AS INT) + 1) hi FROM range(0, 6, 1, 2);
CREATE TEMPORARY VIEW nobody AS SELECT * FROM r WHERE rid % 7 = 6;
SELECT /*+ BROADCAST(r) */ id, rid FROM l JOIN r ON x BETWEEN lo AND hi;
SELECT /*+ BROADCAST(r) */ id, rid FROM l LEFT JOIN r ON x BETWEEN lo AND hi;
-- runs: partly on Spark
SELECT /*+ BROADCAST(l) */ id, rid FROM l LEFT JOIN r ON x BETWEEN lo AND hi;
-- runs: on Spark
SELECT id, rid FROM l FULL JOIN r ON x >= lo AND x < hi OR id = rid + 8;
-- runs: partly on Spark
SELECT /*+ BROADCAST(l) */ id FROM l LEFT SEMI JOIN r ON x > lo AND x < hi;
SELECT id FROM l LEFT ANTI JOIN r ON x < hi AND x <> lo;
SELECT id FROM l WHERE id = 3 OR EXISTS (SELECT 1 FROM r WHERE lo > x + 150);
SELECT id FROM l WHERE (x, id) NOT IN (SELECT lo, rid + 1 FROM r);
SELECT /*+ SHUFFLE_REPLICATE_NL(l) */ count(*), sum(id * rid) FROM l JOIN r ON x <> lo;
SELECT id, rid FROM l JOIN r ON IF(rid = id, false, 12 DIV (rid - id) = 4);
SET spark.sql.adaptive.enabled=false;
SELECT /*+ BROADCAST(nobody) */ id, rid FROM l LEFT JOIN nobody;
-- runs: partly on Spark
SELECT /*+ BROADCAST(l) */ id, rid FROM l LEFT JOIN nobody ON x < hi;
-- runs: partly on Spark
SELECT id, rid FROM nobody FULL JOIN l;
SELECT (SELECT count(*) FROM l LEFT SEMI JOIN nobody), (SELECT count(*) FROM l LEFT ANTI JOIN nobody), (SELECT count(*) FROM l CROSS JOIN r);
