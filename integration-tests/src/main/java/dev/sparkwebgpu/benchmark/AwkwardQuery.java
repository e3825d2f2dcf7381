package dev.sparkwebgpu.benchmark;

import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Queries that an accelerator is apt to slow down. Each reads a table {@code t} of its own shape. */
record AwkwardQuery(String name, Table table, Sink sink, String sql) implements Workload {
    private static final int SMALL_FILE_ROWS = 500;
    private static final int LARGE_FILE_ROWS = 1_000_000;

    /** {@code textBytes} is a multiple of 64. */
    private record Table(String name, String format, double rowsAtScaleOne, int rowsPerFile, int textBytes) {
        Dataset<Row> open(DataFolder data, double scale) {
            long rows = (long) Math.ceil(rowsAtScaleOne * scale);
            return data.table(
                    DataFolder.atScale("awkward", scale, name),
                    format,
                    () -> data.spark()
                            .range(0, rows, 1, (int) (rows / rowsPerFile) + 1)
                            .selectExpr(
                                    "id",
                                    "int(id % 1000) k",
                                    "xxhash64(id) % 100000 amount",
                                    textBytes == 0
                                            ? "'item ' || id % 5000 text"
                                            : "concat_ws('', transform(sequence(1, %d), part -> sha2(id || ' ' || part, 256))) text"
                                                    .formatted(textBytes / 64)));
        }
    }

    private static final Table TINY = new Table("tiny", "parquet", 100, LARGE_FILE_ROWS, 0);
    private static final Table LARGE = new Table("large", "parquet", 4e6, LARGE_FILE_ROWS, 0);
    private static final String TRIVIAL = "select id + 1, text from t where amount <> 1";
    private static final String GROUPED = "select k, sum(amount) total from t group by k";

    static final List<AwkwardQuery> ALL = List.of(
            new AwkwardQuery(
                    "tiny", TINY, Sink.COLLECT, "select * from t join (" + GROUPED + ") using (k) order by id"),
            new AwkwardQuery("first_rows", LARGE, Sink.NOOP, "select id * 2.5 from t limit 20"),
            new AwkwardQuery("csv", new Table("csv", "csv", 1e6, LARGE_FILE_ROWS / 4, 0), Sink.NOOP, TRIVIAL),
            new AwkwardQuery("json", new Table("json", "json", 1e6, LARGE_FILE_ROWS / 4, 0), Sink.NOOP, TRIVIAL),
            new AwkwardQuery(
                    "unsupported",
                    LARGE,
                    Sink.NOOP,
                    "select id, length(text) + 1 from (select id, soundex(text) text from t where amount <> 1) where luhn_check(text) = false"),
            new AwkwardQuery(
                    "wide_strings",
                    new Table("wide", "parquet", 1e5, LARGE_FILE_ROWS / 40, 2048),
                    Sink.NOOP,
                    "select amount * 1.5 * 1.2, text from t"),
            new AwkwardQuery(
                    "small_files", new Table("small", "parquet", 2e5, SMALL_FILE_ROWS, 0), Sink.COLLECT, GROUPED),
            new AwkwardQuery("keep_all_write", LARGE, Sink.FILES, "select * from t where amount <> 100000"));

    @Override
    public List<Variant> prepare(DataFolder data, double scale, List<Engine> engines) {
        Dataset<Row> rows = table.open(data, scale);
        return Variant.onEach(engines, () -> {
            rows.createOrReplaceTempView("t");
            Dataset<Row> result = data.spark().sql(sql);
            return sink == Sink.FILES ? data.written(name, result) : result;
        });
    }
}
