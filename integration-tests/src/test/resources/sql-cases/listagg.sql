-- listagg joins a group's values in the order of its rows, or of its keys.
CREATE TABLE t USING parquet AS SELECT id, int(id % 5) k, nullif(int(hash(id) % 4), 2) n, IF(id % 5 = 4, NULL, nullif(repeat('é', int(id % 2)) || pmod(hash(id, 1), 7), '3')) s FROM range(0, 90, 1, 1);
SELECT k, listagg(s), string_agg(s, ', ') FILTER (WHERE n > 0), listagg(binary(s), x'ff'), listagg(left(s, 0), '-') FROM t GROUP BY k;
SELECT k, listagg(s, '|') WITHIN GROUP (ORDER BY s DESC), listagg(s, '|') WITHIN GROUP (ORDER BY n), listagg(s) WITHIN GROUP (ORDER BY n DESC NULLS FIRST, array(id % 3) NULLS LAST) FROM t GROUP BY k ORDER BY 1;
SELECT k, listagg(DISTINCT s, ',') WITHIN GROUP (ORDER BY s) FROM t GROUP BY k ORDER BY 1;
-- runs: with a replay
SELECT md5(listagg(string(id), ',') WITHIN GROUP (ORDER BY -id)) FROM range(0, 20000, 1, 1);
