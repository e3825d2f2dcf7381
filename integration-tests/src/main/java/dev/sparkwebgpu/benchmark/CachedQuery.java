package dev.sparkwebgpu.benchmark;

import java.util.List;

/** A query over a {@code lineitem} that is cached before the timing, in the format of the job's cache serializer. */
record CachedQuery(TpchQuery query) implements Workload {
    private static final String VIEW = "cached_lineitem";

    @Override
    public String name() {
        return query.name() + "_cached";
    }

    @Override
    public Sink sink() {
        return query.sink();
    }

    @Override
    public List<Variant> prepare(DataFolder data, double scale, List<Engine> engines) {
        if (!data.spark().catalog().tableExists(VIEW)) {
            // The filter makes it another plan, or Spark would answer the uncached queries from the cache too.
            TpchData.table(data, "lineitem", scale).where("true").createOrReplaceTempView(VIEW);
            data.spark().sql("CACHE TABLE " + VIEW);
        }
        String sql = query.sql().replaceAll("\\blineitem\\b", VIEW);
        return Variant.onEach(engines, () -> data.spark().sql(sql));
    }
}
