-- In most versions of Spark, the join for NOT IN compares the bits of its key, so the two zeros differ there and nowhere else.
CREATE TABLE t USING parquet AS SELECT id, double(x) d, float(x) f FROM VALUES (1, '0.0'), (2, '-0.0'), (3, 'NaN'), (4, '1'), (5, NULL) AS v(id, x);
SELECT id FROM t WHERE d NOT IN (SELECT d FROM t WHERE id = 1);
SELECT id FROM t WHERE f NOT IN (SELECT f FROM t WHERE id IN (2, 3));
SELECT id FROM t WHERE d NOT IN (SELECT -d FROM t WHERE id = 3);
SELECT id FROM t WHERE d IN (SELECT d FROM t WHERE id = 1);
WITH u AS (SELECT id, struct(d) s FROM t) SELECT id FROM u WHERE s NOT IN (SELECT s FROM u WHERE id = 1);
SELECT /*+ SHUFFLE_HASH(b) */ a.id, b.id FROM t a JOIN t b ON double(string(a.d)) <=> b.d AND struct(a.f, a.d) = struct(b.f, b.d);
