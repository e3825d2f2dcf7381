package dev.sparkwebgpu.cluster;

import java.util.List;
import org.apache.spark.sql.SparkSession;

/** Writes rows of 40 MB through each kind of stage. Its test gives it a heap of 800 MiB, which is enough for Spark. */
public final class WideRowsJob {
    static final List<String> QUERIES = List.of(
            "SELECT * FROM wide SORT BY hash(id)",
            "SELECT * FROM wide ORDER BY hash(id)",
            "SELECT /*+ REPARTITION(3) */ * FROM wide",
            "SELECT *, row_number() OVER (PARTITION BY id % 2 ORDER BY id) FROM wide",
            "SELECT * FROM wide JOIN range(100) USING (id)",
            "SELECT * FROM range(6) FULL JOIN wide USING (id)",
            "SELECT * FROM stored SORT BY hash(id)");

    private WideRowsJob() {}

    public static void main(String[] arguments) {
        SparkSession spark = SparkSession.builder().getOrCreate();
        String rows = "SELECT id, repeat(string(id), %d) t FROM range(0, 8, 1, 2)";
        spark.sql(rows.formatted(20_000_000))
                .write()
                .option("maxRecordsPerFile", 1)
                .option("parquet.enable.dictionary", false)
                .parquet("stored");
        spark.read().parquet("stored").createOrReplaceTempView("stored");
        spark.sql(rows.formatted(40_000_000)).createOrReplaceTempView("wide");
        for (String sql : QUERIES) {
            spark.sql(sql).write().format("noop").mode("overwrite").save();
            System.out.println("Wrote " + sql);
        }
        spark.stop();
    }
}
