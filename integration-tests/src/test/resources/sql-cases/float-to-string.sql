-- A float or double becomes the text that this JVM prints: an exponent outside 0.001 to 10^7, always a fraction, and before JDK 19 sometimes more digits than needed.
CREATE TABLE t USING parquet AS SELECT id, double(a) d, float(b) f FROM VALUES
  (1, '0.001', '0.001'), (2, '0.0009999999999999998', '0.00099999'), (3, '9999999.999999998', '9999999'), (4, '1e7', '1e7'), (5, '-0.0', '-0.0'), (6, '4.9e-324', '1.4e-45'), (7, '2.2250738585072014e-308', '1.17549435e-38'),
  (8, '-1.7976931348623157e308', '3.4028235e38'), (9, '2e23', '3.3554448e7'), (10, '9223372036854775808', '2147483648'), (11, '0.30000000000000004', '0.1'), (12, '300', '16777217'), (13, 'NaN', '-Infinity'), (14, '1e-323', '1e-44'), (15, NULL, NULL) AS v(id, a, b);
CREATE TABLE many USING parquet AS SELECT id, double(concat(xxhash64(id) % 100000, 'e', id % 600 - 300)) d, float(concat(hash(id), 'e', id % 70 - 45)) f FROM range(0, 1200, 1, 1);
SELECT id, CAST(d AS STRING), CAST(f AS STRING), CAST(CAST(f AS DOUBLE) AS STRING), CAST(CAST(d AS FLOAT) AS STRING), concat(-d, '/', -f) FROM t;
-- runs: with host rows
SELECT id, CAST(array(d, NULL) AS STRING), CAST(named_struct('f', f) AS STRING), to_json(named_struct('d', d, 'f', f)) FROM t;
SELECT id, try_cast(d AS DECIMAL(38, 10)), try_cast(f AS DECIMAL(38, 18)) FROM t;
-- runs: with host rows
SELECT id, format_number(f, 3) FROM t;
SELECT id, CAST(d AS STRING), CAST(f AS STRING) FROM many;
SELECT length(CAST(d AS STRING)), count(*), count_if(CAST(CAST(d AS STRING) AS DOUBLE) = d) FROM many GROUP BY 1;
