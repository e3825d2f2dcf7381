-- Logarithms are NULL at and below their pole, pow follows Java where C differs, atan2 ignores the sign of zero, and rounding saturates or keeps it.
-- Results whose last bit varies by processor are compared as floats.
CREATE TABLE t USING parquet AS SELECT id, double(a) x, double(b) y FROM VALUES
  (1, '0', '-3'), (2, '-0.0', '-3'), (3, '-0.0', '-0.0'), (4, '1', 'Infinity'), (5, '-1', 'NaN'), (6, 'NaN', '0'), (7, '-8', '0.5'), (8, '-2', '63'), (9, '1000', '1'),
  (10, '4.9e-324', '2'), (11, 'Infinity', '-1'), (12, '-Infinity', '0.5'), (13, '0.49999999999999994', '-Infinity'), (14, '536870912', '2'), (15, NULL, '0') AS v(id, a, b);
CREATE TABLE r USING parquet AS SELECT id, double(a) x FROM VALUES
  (1, '-0.4'), (2, '2.5'), (3, '-3.5'), (4, '4503599627370497'), (5, '1.7976931348623157e308'), (6, '8.345'), (7, '-9.3e18'), (8, '250'), (9, 'NaN'), (10, '5e-324'), (11, NULL) AS v(id, a);
SELECT id, ln(x), log10(x), log2(x), log1p(x), log(y, x), log(x, 1D), log(1D, x) FROM t;
-- runs: on a GPU that keeps subnormals
SELECT id, pow(x, y), pow(x, 0.5D), pow(x, 2), pow(x, 0), pow(1D, y), pow(-1D, y), pow(10D, id + 10), pow(2D, -1060 - id) FROM t;
-- runs: on a GPU that keeps subnormals
SELECT id, sqrt(x), float(cbrt(x)), exp(x), expm1(x), exp(-735D - id), hypot(x, y), atan2(x, y), atan2(y, x), signum(x) FROM t;
-- runs: on a GPU that keeps subnormals
SELECT id, float(sin(x)), float(cos(x)), float(tan(x)), float(cot(x)), asin(x), acos(x), float(tanh(x)), asinh(x), acosh(x), atanh(x), degrees(x) FROM t;
-- runs: with host rows
SELECT id, rint(x), round(x), bround(x), round(x, 2), bround(x, 2), round(x, -2), bround(x, -2), round(x, 330), round(x, -308), floor(x), ceil(x), round(float(x), 2) FROM r;
SELECT id FROM t WHERE ln(x) IS NULL OR floor(log10(x)) = 3 OR ceil(log2(x)) = 30;
