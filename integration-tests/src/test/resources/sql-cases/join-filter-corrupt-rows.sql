-- A join keeps a malformed record of a CSV file, although a scan of fewer columns would find nothing wrong with it.
CREATE TABLE big USING parquet AS SELECT id k, id * 3 v FROM range(0, 20000, 1, 2);
INSERT OVERWRITE DIRECTORY '${spark.sql.warehouse.dir}/corrupt_csv' USING text
  SELECT /*+ COALESCE(1) */ * FROM VALUES ('1,10,eu'), ('2,oops,eu'), ('3,30,us'), ('4,40,us'), ('5,50,us');
CREATE TEMP VIEW c (k BIGINT, amount INT, region STRING, _corrupt_record STRING) USING csv OPTIONS (path '${spark.sql.warehouse.dir}/corrupt_csv');
-- This makes both tables large enough for a join filter.
SET spark.sql.sources.fileCompressionFactor=1000000;
-- runs: with host rows
SELECT c.*, big.v FROM big JOIN c USING (k) WHERE c._corrupt_record IS NOT NULL AND region = 'eu';
