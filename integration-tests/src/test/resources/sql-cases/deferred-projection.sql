-- Spark computes a projection only when its value is used, so a row that a later filter or join drops raises no error.
CREATE TABLE t USING parquet AS SELECT * FROM VALUES (1, 10, 0, 'x'), (2, 10, 5, '7'), (2, 4, 2, '8'), (3, 2147483647, 1, '9') AS v(k, a, b, s);
CREATE TABLE keep USING parquet AS SELECT * FROM VALUES (2) AS v(k);
-- runs: with a replay
SELECT k, sum(a) / sum(b) FROM t GROUP BY k HAVING sum(b) <> 0 ORDER BY k;
-- runs: with a replay
SELECT /*+ BROADCAST(keep) */ q, r, h FROM (SELECT k, a div b q, a + b r, hash(a) h FROM t) JOIN keep USING (k) ORDER BY q;
-- runs: with a replay
SELECT /*+ BROADCAST(keep) */ n + k FROM (SELECT k, CAST(s AS DOUBLE) n FROM t) p JOIN keep USING (k) WHERE p.k + keep.k > 0 ORDER BY 1;
-- runs: with a replay
SELECT x + x, IF(b = 0, 0, y) FROM (SELECT hash(a, b) % 100 x, a div b y, b FROM t);
-- runs: with a replay
SELECT x + x, IF(b = 0, '', regexp_replace(string(y), '2', 'z')) FROM (SELECT hash(a, b) % 100 x, a div b y, b FROM t);
SELECT b = 0 OR a % b = 0, s RLIKE '[0-9]' AND a % b = 0 FROM t;
SELECT a div b FROM t WHERE s RLIKE '[0-9]' AND a div b > 1 AND k < 9;
-- runs: with host rows
SELECT /*+ BROADCAST(keep) */ n + k FROM (SELECT k, to_number(s, 'S9MI') n FROM t) p JOIN keep USING (k) ORDER BY 1;
-- runs: partly on Spark
SELECT /*+ BROADCAST(keep) */ n + k FROM (SELECT k, to_number(s, 'S9MI') n FROM t) p JOIN keep USING (k) LIMIT 5;
-- runs: partly on Spark
SELECT x + x, IF(b = 0, '', soundex(string(y))) FROM (SELECT hash(a, b) % 100 x, a div b y, b FROM t) LIMIT 9;
-- runs: partly on Spark
SELECT a div b FROM t WHERE soundex(s) <> 'X000' AND a div b > 1 AND k < 9 LIMIT 9;
