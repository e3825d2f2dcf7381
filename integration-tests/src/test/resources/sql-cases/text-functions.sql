-- Mapped and digested text serves as keys and operands of aggregates, and extreme counts and positions give Spark's answer.
CREATE TABLE t USING parquet AS SELECT id, elt(int(id % 3) + 1, 'view', 'add to cart', 'élan') kind,
  concat(elt(int(id % 4) + 1, ' Ann.', 'JOSÉ_', 'li-', 'Straße'), id % 50, '@Mail', id % 7, '.example ') email FROM range(0, 900, 1, 1);
SELECT substring_index(lower(trim(email)), '@', -1) domain, count(*), max(initcap(kind)) FROM t GROUP BY 1;
SELECT kind, max(sha2(concat_ws('|', id, email), 256)), min(md5(email)) FROM t GROUP BY 1;
SELECT upper(email) k, sum(levenshtein(email, kind)) FROM t WHERE email ILIKE 'josé%' OR locate('ß', email) > 0 GROUP BY k;
CREATE TABLE e USING parquet AS SELECT * FROM VALUES ('a.b.c', 2147483647), ('a.b.c', -2147483647), ('a.b.c', -2147483648), ('', 2147483647) AS v(s, n);
SELECT substring_index(s, '.', n), locate('b', s, n), repeat(left(s, 0), n), elt(IF(n > 0, 1, 2), s, 'x') FROM e WHERE n > -2147483648;
-- runs: with host rows
SELECT overlay(s, 'xy', n, 2) FROM e;
-- runs: with host rows
SELECT length(repeat(email, 20000)), levenshtein(repeat(email, 200), kind) FROM t WHERE id < 2;
-- runs: with host rows
SELECT translate(email, kind, 'xy'), encode(email, 'UTF-16') FROM t;
-- This fails on purpose.
SELECT repeat(s, n) FROM e;
