-- What a kernel cannot answer exactly, Spark answers.
CREATE TABLE t USING parquet AS SELECT * FROM VALUES (1, 'straße', CAST(x'ff41' AS STRING), 0.1234567890123456789012345678901234567BD, repeat('ab', 200000)), (2, 'abc', 'A', 0.5BD, 'b') AS v(id, s, broken, d, big);
SELECT upper(s), lower(s) FROM t;
-- runs: with host rows
SELECT lower(s || 'Σ') FROM t;
-- runs: with host rows
SELECT upper(broken) FROM t;
-- runs: with host rows
SELECT broken LIKE '_A', id + 1 FROM t;
SELECT length(broken), CAST(substring(broken, 2) AS BINARY), broken < 'z' FROM t;
-- runs: with host rows
SELECT -d FROM t;
-- runs: with host rows
SELECT length(big), big LIKE '%b_b' FROM t;
SELECT big, id + 1 FROM t;
-- runs: with host rows
SELECT CAST(d * 0 + 1.9999999999999999999999BD AS INT), try_cast(CAST(id AS DECIMAL(2, 0)) - 0.000000000000000000001BD AS TINYINT) FROM t;
CREATE TABLE nines USING parquet AS SELECT -9999999999999999999999999999.9999999998BD d, 5 i;
-- runs: on the GPU, or with host rows
SELECT get(array(-d, d), i) FROM nines;
-- runs: with host rows
SELECT big IN ('', 'a', 'b', 'c', 'd', 'e', 'f', 'g', 'h', 'i', 'j', 'k') FROM t;
-- runs: with host rows
SELECT s IN (repeat('ab', 200000), 'abc', 'a', 'b', 'c', 'd', 'e', 'f', 'g', 'h', 'i', 'straße') FROM t;
