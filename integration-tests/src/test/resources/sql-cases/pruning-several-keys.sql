-- Dynamic pruning on several partition columns, with casts, NULL partitions and an empty build side, keeps exactly the rows that join.
CREATE TABLE f USING parquet PARTITIONED BY (day, shift, line) AS SELECT id, date_add(DATE '2021-02-27', CAST(id % 3 AS INT)) day,
  IF(id % 4 = 0, NULL, concat('0', id % 2)) shift, CAST(id % 5 % 2 - 1 AS SMALLINT) line FROM range(0, 120, 1, 1);
CREATE TABLE d USING parquet AS SELECT * FROM VALUES (DATE '2021-02-28', '01', -1S, 1, 'on'), (DATE '2021-03-01', NULL, 0S, 2, 'on'),
  (DATE '2021-03-01', '00', 0S, 0, 'on'), (DATE '2021-02-27', '01', 0S, 1, 'off'), (NULL, '00', NULL, -1, 'on') AS v(day, shift, line, n, state);
SELECT f.id FROM f JOIN d ON f.shift = d.shift AND f.line = d.line AND f.day = d.day WHERE d.state = 'on';
SELECT f.id, d.n FROM f LEFT JOIN d ON f.day = d.day AND f.shift <=> d.shift WHERE unix_timestamp(to_timestamp(concat(d.day, ' 06:00:00'))) > 1614470400;
SELECT f.id FROM f JOIN d ON f.line = d.line AND CAST(f.shift AS INT) = d.n WHERE d.state = 'on';
-- runs: on no rows
SELECT count(*), sum(id) FROM f JOIN d ON f.day = d.day WHERE d.state = 'gone';
SELECT f.day, count(*) FROM f JOIN d ON f.day = d.day WHERE d.state = 'on' GROUP BY 1 UNION ALL SELECT f.day, count(*) FROM f JOIN d ON f.day = d.day WHERE d.state = 'off' GROUP BY 1;
SET spark.sql.optimizer.dynamicPartitionPruning.reuseBroadcastOnly=false;
SET spark.sql.optimizer.dynamicPartitionPruning.useStats=false;
SET spark.sql.optimizer.dynamicPartitionPruning.fallbackFilterRatio=100;
SET spark.sql.autoBroadcastJoinThreshold=-1;
SELECT f.id FROM f JOIN d ON f.shift = d.shift AND f.day = d.day WHERE d.state = 'on';
SET spark.sql.adaptive.enabled=false;
SELECT f.id FROM f JOIN d ON f.shift = d.shift AND f.day = d.day WHERE d.state = 'on';
SELECT /*+ BROADCAST(d) */ f.id FROM f LEFT SEMI JOIN d ON f.line = d.line AND CAST(f.shift AS INT) = d.n AND d.state = 'on';
SELECT /*+ BROADCAST(d) */ f.day, count(*) FROM f JOIN d ON f.day = d.day WHERE d.state = 'on' GROUP BY 1 UNION ALL SELECT /*+ BROADCAST(d) */ f.day, count(*) FROM f JOIN d ON f.day = d.day WHERE d.state = 'off' GROUP BY 1;
