-- A join on a range searches its table, and gives Spark's rows in Spark's order whatever the ranges are like.
CREATE TABLE points USING parquet AS SELECT id, nullif(int(pmod(hash(id), 130)) - 10, 7) x, string(x) s, IF(id = 3, double('NaN'), x / 2) d FROM range(0, 150, 1, 1);
CREATE TABLE ranges USING parquet AS
  SELECT id band, nullif(id * 7 % 20 * 5, 35) lo, id * 7 % 20 * 5 + 5 next, nullif(lo + pmod(hash(id), 17) - 3, 60) hi FROM range(0, 24, 1, 1);
SELECT /*+ BROADCAST(ranges) */ id, band FROM points JOIN ranges ON x BETWEEN lo AND hi;
SELECT /*+ BROADCAST(ranges) */ id, band FROM points JOIN ranges ON x >= lo AND x < next;
SELECT /*+ BROADCAST(ranges) */ id, band FROM points LEFT JOIN ranges ON next >= x AND lo <= x AND id <> band;
SELECT /*+ BROADCAST(ranges) */ id, band FROM ranges RIGHT JOIN points ON x > lo AND x < hi;
SELECT /*+ BROADCAST(ranges) */ id FROM points SEMI JOIN ranges ON s > string(lo) AND s <= string(hi);
SELECT /*+ BROADCAST(ranges) */ id FROM points ANTI JOIN ranges ON d BETWEEN lo AND IF(band = 2, double('NaN'), hi);
SELECT /*+ BROADCAST(ranges) */ id, band FROM points JOIN ranges ON x - 2 < hi AND x + 2 > lo;
SELECT /*+ BROADCAST(points) */ id, band FROM points JOIN ranges ON x BETWEEN lo AND hi;
SELECT /*+ BROADCAST(r) */ id, band FROM points LEFT JOIN (SELECT * FROM ranges WHERE hi IS NULL OR lo IS NULL) r ON x BETWEEN lo AND hi;
-- A pair outside the range fails, and so does an end of a range.
SELECT /*+ BROADCAST(ranges) */ id, band FROM points JOIN ranges ON 9 DIV (x - lo + 4) < 99 AND x BETWEEN lo AND hi;
SELECT /*+ BROADCAST(ranges) */ id, band FROM points JOIN ranges ON x BETWEEN lo AND 900 DIV band;
-- runs: with a replay
SELECT /*+ BROADCAST(ranges) */ id, band FROM points LEFT JOIN ranges ON x BETWEEN 200 - band * 9 AND 900 DIV band WHERE x IS NOT NULL;
