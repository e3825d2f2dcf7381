-- Values are written by patterns, masks and the rules of CSV. The host takes the rows that need rarer rules.
CREATE TABLE t USING parquet AS SELECT * FROM VALUES (1, 'Ab-9é', 2.25D), (2, '', -0.0D), (3, NULL, NULL), (4, 'a,"b" #', 1e10D), (5, 'it''s', 0.1D) t(id, s, d);
CREATE TABLE odd USING parquet AS SELECT * FROM VALUES ('😀日'), (' a'), ('a '), ('#a'), ('a\\"'), ('a\nb'), (NULL), ('1 2') odd(s);
SELECT mask(s, 'Q', 'q', NULL, '*'), format_string('[%7s|%-3s|%4.1f]', s, s, d) FROM t;
SELECT to_csv(struct(id, s, d, id > 1, d / 3 > 0, CAST(d / 1e9 AS DECIMAL(12, 9)), date'2020-02-28' + id, timestamp_micros(id * 1234567), to_timestamp_ntz(date'2020-01-01' - id))) FROM t;
SELECT to_csv(IF(id = 1, NULL, struct(s, s))) FROM t;
-- runs: with host rows
SELECT mask(s, 'Q', 'q', NULL, '*'), format_string('%4s', s), to_csv(struct(nvl(s, ''))), to_csv(struct(1, s)), try_to_number(s, '99') FROM odd;
SELECT to_csv(struct(s)) FROM t;
-- runs: with host rows
SELECT format_string('%x %e', id, d), format_number(d, '#.#'), to_char(id, '.99'), to_csv(struct(array(id))) FROM t;
-- runs: with host rows
SELECT format_string('%d', s) FROM t;
SELECT json_object_keys('{"a":{"b":1},"\\u00e9' || id || '":[2],"a":null}'), json_object_keys(IF(id = 1, '{}', s)) FROM t;
CREATE TABLE records USING parquet AS SELECT * FROM VALUES (true, '1,-2.5e3, é ,true,2020-02-29,2020-02-29T01:02:03.5+01:00,7.125'), (true, ',,,,,,'), (true, NULL), (true, '+07,3,#,false,0001-01-01,2020-01-01 00:00:00,-0'),
  (false, ''), (false, '1'), (false, '1,2,"a,b",TRUE,,,'), (false, '1.0,Inf,,,2020-02-30,,1000'), (false, '3000000000,,,,,,'), (false, ',,,,,,,') records(ordinary, line);
SELECT from_csv(line, 'i INT, d DOUBLE, s STRING, b BOOLEAN, day DATE, ts TIMESTAMP, m DECIMAL(5, 2)') FROM records WHERE ordinary;
-- runs: with host rows
SELECT from_csv(line, 'i INT, d DOUBLE, s STRING, b BOOLEAN, day DATE, ts TIMESTAMP, m DECIMAL(5, 2)') FROM records;
-- runs: with host rows
SELECT from_csv(line, 'i INT, d FLOAT, s STRING, b STRING, day DATE, ts TIMESTAMP_NTZ, m STRING').ts, from_csv(line, 's STRING') FROM records;
-- Spark's expression keeps the name of this column in a field that is lost on the way to an executor.
CREATE TEMP VIEW corrupt AS SELECT line, from_csv(line, 'i INT, _corrupt_record STRING')._corrupt_record bad FROM records;
-- runs: with host rows
SELECT * FROM corrupt;
SELECT /*+ BROADCAST(corrupt) */ r.line, ordinary FROM records r JOIN (SELECT line FROM records) corrupt ON r.line = from_csv(corrupt.line, 'i INT, _corrupt_record STRING')._corrupt_record;
SET spark.sql.columnNameOfCorruptRecord=d;
-- runs: with host rows
SELECT count(from_csv(line, 'i INT, d STRING').d) FROM records;
-- runs: on the GPU, or with host rows
SELECT try_to_number(id || ',1', '9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9'), to_char(id, '9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9') FROM t;
