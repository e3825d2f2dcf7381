-- A writer, a window or a sort aggregate that relies on a merge join's order still gets it when the join runs as a hash join.
SET spark.sql.autoBroadcastJoinThreshold=-1;
CREATE TABLE l USING parquet AS SELECT id, CAST(id * 7 % 6 AS INT) k, concat('w', id * 11 % 50) s FROM range(0, 300, 1, 2);
CREATE TABLE r USING parquet AS SELECT id rid, CAST(id % 5 AS INT) k FROM range(0, 10, 1, 1);
CREATE TABLE by_key USING parquet PARTITIONED BY (k) AS SELECT l.id, rid, l.k FROM l JOIN r ON l.k = r.k;
-- runs: on Spark
SELECT id, rid, k FROM by_key ==> SELECT l.id, rid, l.k FROM l JOIN r ON l.k = r.k;
CREATE TABLE again (id BIGINT, rid BIGINT, k INT) USING parquet PARTITIONED BY (k);
INSERT OVERWRITE again SELECT l.id, rid, l.k FROM l LEFT JOIN r ON l.k = r.k;
-- runs: on Spark
SELECT id, rid, k FROM again ==> SELECT l.id, rid, l.k FROM l LEFT JOIN r ON l.k = r.k;
CREATE TABLE buckets USING parquet CLUSTERED BY (k) SORTED BY (k) INTO 2 BUCKETS AS SELECT l.id, rid, l.k FROM l JOIN r ON l.k = r.k;
SET spark.sql.legacy.bucketedTableScan.outputOrdering=true;
SELECT k, count(*), max(CAST(id AS STRING)) FROM buckets GROUP BY k ==> SELECT l.k, count(*), max(CAST(id AS STRING)) FROM l JOIN r ON l.k = r.k GROUP BY l.k;
SELECT id, rid, percent_rank() OVER (PARTITION BY r.k ORDER BY r.k), count(*) OVER (PARTITION BY l.k) FROM l JOIN r ON l.k = r.k;
SELECT r.k, max_by(s, id), max(array(s)) FROM l JOIN r ON l.k = r.k GROUP BY r.k;
-- runs: partly on Spark
SELECT r.k, max(s COLLATE UTF8_LCASE) FROM l JOIN r ON l.k = r.k GROUP BY r.k;
-- runs: with host rows
SELECT count(*), sum(x.rid) FROM l JOIN r ON l.k = r.k JOIN r x ON r.k = x.k AND s RLIKE concat(x.rid, '$');
CACHE TABLE joined AS SELECT l.id, rid, l.k, s FROM l JOIN r ON l.k = r.k;
SELECT k, max(array(s)), count(*) FROM joined GROUP BY k ==> SELECT l.k, max(array(s)), count(*) FROM l JOIN r ON l.k = r.k AND id >= 0 GROUP BY l.k;
-- runs: on Spark
SELECT k, max(s COLLATE UTF8_LCASE) FROM joined GROUP BY k ==> SELECT l.k, max(s COLLATE UTF8_LCASE) FROM l JOIN r ON l.k = r.k AND id >= 0 GROUP BY l.k;
UNCACHE TABLE joined;
