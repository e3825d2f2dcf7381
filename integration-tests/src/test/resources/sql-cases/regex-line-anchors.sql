-- Anchors and the dot follow Java: $ also matches before one last line terminator of any of the six kinds, but never inside CR LF.
CREATE TABLE t USING parquet AS SELECT * FROM VALUES
  (1, 'oak'), (2, 'oak\n'), (3, 'oak\r\n'), (4, 'oak\r'), (5, 'oak\n\r'), (6, 'oak\n\n'), (7, 'oak\u0085'), (8, 'oak\u2028'), (9, 'oak\u2029\n'),
  (10, 'elm\noak\r\nash'), (11, '\noak'), (12, ''), (13, '\r\n'), (14, 'oak\u000B'), (15, NULL) AS v(id, s);
-- runs: on Spark
SELECT id, s RLIKE 'oak$', s RLIKE r'oak\Z', s RLIKE r'oak\z', s RLIKE '^oak', s RLIKE r'\Aoak$', s RLIKE '^$', s RLIKE r'\r$', s RLIKE r'k$\s' FROM t;
-- runs: on Spark
SELECT id, s RLIKE '(?m)^oak$', s RLIKE '(?m)^$', s RLIKE '(?d)oak$', s RLIKE '(?md)k$', s RLIKE 'oak.', s RLIKE '(?s)oak.$', s RLIKE '(?d)oak.', s RLIKE 'oak[^x]', s RLIKE '^.*$' FROM t;
-- runs: on Spark
SELECT id, hex(regexp_replace(s, '$', '#')), hex(regexp_replace(s, '(?m)$', '#')), hex(regexp_replace(s, '(?m)^', '#')), hex(regexp_replace(s, '^.', '#')), hex(regexp_replace(s, r'\R', '#')) FROM t;
-- runs: on Spark
SELECT id, hex(regexp_extract(s, '(.*)$', 1)), hex(regexp_extract(s, r'(k$|m$|h\z)', 1)), hex(regexp_extract(s, r'(\s*)\Z', 1)), regexp_count(s, '$'), regexp_instr(s, 'k$') FROM t;
-- runs: on Spark
SELECT id FROM t WHERE s RLIKE '^(elm|oak)$' OR s NOT RLIKE '^e|k$|^$';
-- runs: partly on Spark
SELECT id, s LIKE 'oak_', s LIKE 'o%k', s LIKE '%o_k%h', s RLIKE '^oak.*', s RLIKE '.*oak$', s RLIKE '^.*oak' FROM t;
