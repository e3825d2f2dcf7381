-- A filter on a cached table keeps a NaN, which the bounds of Spark's own cache pass over.
CREATE TABLE twin USING parquet AS SELECT d, float(d) f FROM (SELECT IF(id = 0, 1D, double('NaN')) d FROM range(0, 3, 1, 2));
CACHE TABLE c AS SELECT d + 0 d, f + float(0) f FROM twin;
SELECT d FROM c WHERE d > 100 ==> SELECT d FROM twin WHERE d + 0 > 100;
SELECT f FROM c WHERE f >= float('NaN') ==> SELECT f FROM twin WHERE isnan(f);
SELECT d FROM c WHERE d IN (double('NaN'), 7) ==> SELECT d FROM twin WHERE isnan(d);
SELECT d FROM c WHERE d < double('NaN') ==> SELECT d FROM twin WHERE NOT isnan(d);
UNCACHE TABLE c;
