-- Buckets, factorials, signs and bits have their own nulls and errors, and formulas run inside filters and aggregates.
-- The last bit of a sine varies by processor, so such results are rounded.
CREATE TABLE t USING parquet AS SELECT id, int(id - 3) n, double(id * 7.25 - 80) x, double(id * 13.5 - 170) y,
  CAST(id * 1.37 AS DECIMAL(10, 2)) amount, make_ym_interval(0, int(id - 9)) months, make_dt_interval(int(id - 9), 5) days
  FROM range(0, 26, 1, 1);
SELECT id, factorial(n), sign(x), sign(n), sign(months), sign(days), positive(x), +n, negative(n), rint(x) FROM t;
SELECT id, width_bucket(x, -50, 50, 8), width_bucket(x, 50, -50, n), width_bucket(x, y, 5.5, 4), width_bucket(n, 0, n, 3),
  width_bucket(months, INTERVAL '0' YEAR, INTERVAL '1' YEAR, 4), width_bucket(days, INTERVAL '9' DAY, INTERVAL '-2' DAY, 7) FROM t;
SELECT id, bit_count(n), bit_count(n > 0), bit_count(tinyint(n)), bit_get(n, int(id)), getbit(-id, 63), bit_get(tinyint(n), 7) FROM t;
SELECT bit_get(n, n) FROM t;
SELECT bit_get(tinyint(n), int(id)) FROM t;
SELECT id, if(id < 16, bit_get(smallint(n), int(id)), -1), nanvl(x, 1 / (id - 4)), nanvl(sqrt(x), y) FROM t;
SELECT nanvl(sqrt(x), 1 / (id - 4)) FROM t;
SELECT id, log(x), log(10, x), log(0, x), log(n, amount), power(amount, n), pow(x, 2), pow(x, 3), exp(float(x)), radians(y) FROM t;
SELECT id % 3, round(avg(12742 * asin(sqrt(pow(sin(radians(x - 48.1) / 2), 2)
  + cos(radians(x)) * 0.6678 * pow(sin(radians(y - 11.6) / 2), 2)))), 6), round(avg(log1p(amount)), 6) FROM t WHERE x < 90 GROUP BY 1;
SELECT id FROM t WHERE tanh(x / 50) > 0.5 OR round(sec(x) + csc(y), 6) < 0;
SET spark.sql.ansi.enabled=false;
SELECT bit_get(id, n) FROM t;
SELECT id, ln(x), log(1, amount), cot(x - x), csc(-(x - x)) FROM t;
