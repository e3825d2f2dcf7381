-- NVIDIA's compiler fails on some ways to order two values in a kernel that also divides longs.
CREATE TABLE t USING parquet AS SELECT * FROM VALUES ('a', 'ab', 7L, 2.5D, 1.25BD), ('b', '', -9L, -0.5D, -3.75BD) AS v(s, u, n, d, m);
SELECT least(s, u) || s, try_mod(n, n) | n, s IN ('a', '', 'ab'), round(n, -1), bround(d), CAST(n AS FLOAT), round(m, 1), m / 7 FROM t;
