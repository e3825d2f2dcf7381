package dev.sparkwebgpu.benchmark;

import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Groupings of one table by few to very many keys, with distinct counts, top-k and a full sort. */
record GroupingQuery(String name, String sql) implements Workload {
    private static final double ROWS_AT_SCALE_ONE = 5e6;
    private static final int ROWS_PER_FILE = 2_000_000;

    static final List<GroupingQuery> ALL = List.of(
            by("int_100"),
            by("int_10k"),
            by("int_1m"),
            by("int_100m"),
            by("int_skewed"),
            by("text_100"),
            by("text_1m"),
            by("text_100m"),
            by("text_skewed"),
            new GroupingQuery(
                    "distinct_int", "select int_100, count(distinct int_1m), sum(price) from keyed group by 1"),
            new GroupingQuery(
                    "distinct_text", "select int_10k, count(distinct text_skewed), sum(price) from keyed group by 1"),
            new GroupingQuery(
                    "top_int", "select int_100m, sum(price) from keyed group by 1 order by 2 desc, 1 limit 100"),
            new GroupingQuery(
                    "top_text", "select text_skewed, count(*) from keyed group by 1 order by 2 desc, 1 limit 100"),
            new GroupingQuery("full_sort", "select price, int_1m, id from keyed where id % 3 = 0 order by 1, 2, 3"));

    private static GroupingQuery by(String key) {
        return new GroupingQuery(
                "by_" + key, "select " + key + ", count(*), sum(price), max(id) from keyed group by 1");
    }

    @Override
    public Sink sink() {
        return Sink.NOOP;
    }

    @Override
    public List<Variant> prepare(DataFolder data, double scale, List<Engine> engines) {
        data.table(DataFolder.atScale("groups", scale, "keyed"), () -> generate(data.spark(), scale))
                .createOrReplaceTempView("keyed");
        return Variant.onEach(engines, () -> data.spark().sql(sql));
    }

    private static Dataset<Row> generate(SparkSession spark, double scale) {
        long rows = (long) Math.ceil(ROWS_AT_SCALE_ONE * scale);
        return spark.range(0, rows, 1, (int) (rows / ROWS_PER_FILE) + 1)
                .selectExpr(
                        "id",
                        // Sums of quarters are exact, so engines that add in other orders still agree in every bit.
                        sometimesNull("price", "pmod(xxhash64(id, 1), 400000) / 4"),
                        sometimesNull("int_100", "int(pmod(xxhash64(id, 2), 100))"),
                        sometimesNull("int_10k", "int(pmod(xxhash64(id, 3), 10000))"),
                        sometimesNull("int_1m", "int(pmod(xxhash64(id, 4), 1000000))"),
                        // This factor shares no divisor with the modulus, so 100 million rows reach every key.
                        sometimesNull("int_100m", "int(id * 48271009 % 100000000)"),
                        // Zipf's law: a key's share is inverse to its rank.
                        sometimesNull("int_skewed", "int(pow(1e8, pmod(xxhash64(id, 5), 1000000000) / 1e9))"))
                .selectExpr("*", text("100"), text("1m"), text("100m"), text("skewed"));
    }

    private static String sometimesNull(String name, String value) {
        return "if(pmod(hash(id, '%s'), 100) = 0, null, %s) %1$s".formatted(name, value);
    }

    /** The keys share a long prefix, as URLs do. */
    private static String text(String keys) {
        return "'https://example.com/catalogue/items/' || hex(xxhash64(int_%1$s)) || '/' || int_%1$s text_%1$s"
                .formatted(keys);
    }
}
