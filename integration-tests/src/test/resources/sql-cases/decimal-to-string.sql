-- A decimal becomes text with an exponent below a millionth when ANSI is off, and in plain digits when it is on.
CREATE TABLE t USING parquet AS SELECT id, CAST(s AS DECIMAL(12, 7)) a, CAST(s AS DECIMAL(18, 12)) b, CAST(s AS DECIMAL(38, 30)) c, try_cast(s AS DECIMAL(38, 38)) d, CAST(s AS DECIMAL(11, 6)) e, CAST(s AS DECIMAL(20, 0)) f FROM VALUES
  (1, '0'), (2, '0.0000001'), (3, '-0.00000099'), (4, '0.000001'), (5, '-0.000000000012'), (6, '1e-30'), (7, '-1e-38'), (8, '12000.5'), (9, '-0.4'), (10, NULL), (11, '0.00000123456789012345678901234567890123') AS v(id, s);
SET spark.sql.ansi.enabled=false;
SELECT id, CAST(a AS STRING), CAST(b AS STRING), CAST(c AS STRING), CAST(d AS STRING), CAST(e AS STRING), CAST(f AS STRING) FROM t;
-- runs: with host rows
SELECT id, try_cast(b AS STRING), try_cast(d AS STRING), concat(a, '|', c), length(b), CAST(a * e AS STRING), CAST(-c AS STRING) FROM t;
SELECT CAST(b AS STRING) k, count(*) FROM t WHERE b LIKE '%E%' GROUP BY 1;
SELECT id, CAST(CAST(c AS STRING) AS DECIMAL(38, 30)) <=> c, CAST(CAST(a AS STRING) AS INT), CAST(round(b, -2) AS STRING) FROM t;
SET spark.sql.ansi.enabled=true;
SELECT id, CAST(a AS STRING), CAST(b AS STRING), CAST(c AS STRING), CAST(d AS STRING), CAST(e AS STRING), CAST(f AS STRING) FROM t;
SELECT id, try_cast(b AS STRING), try_cast(d AS STRING), concat(a, '|', c), length(b), lpad(d, 45, '*') FROM t;
SET spark.sql.legacy.allowNegativeScaleOfDecimal=true;
SET spark.sql.ansi.enabled=false;
-- runs: with host rows
SELECT id, CAST(f * 1E3BD AS STRING), CAST(IF(id > 3, 12E4BD, 7E4BD) AS STRING) FROM t;
