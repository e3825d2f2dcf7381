-- A driver can prove some operands to be zero or one. Zero times a negative number is still -0.0, and times infinity NaN.
CREATE TABLE t USING parquet AS SELECT a, b, double(d) d FROM VALUES (5L, -3, '-2'), (-7L, 4, 'Infinity'), (1L, 1, 'NaN'), (2L, 2, '-0.0') AS v(a, b, d);
SELECT (a ^ a) / b, (a - a) * d, d * (a - a), try_divide(b ^ b, d), float(a - a) * float(d), (a - a) + d, (a - a) - d FROM t;
SELECT int(b = b) * d, try_divide(int(b = b), d), double(a & ~a) * d, double(b > 0) * d, sqrt(a - a) * d, pow(a - a, d), atan2(a - a, d), hypot(a - a, d) FROM t;
