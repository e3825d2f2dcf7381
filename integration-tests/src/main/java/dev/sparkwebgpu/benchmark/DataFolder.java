package dev.sparkwebgpu.benchmark;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Generated tables, kept as Snappy Parquet on any file system that Spark can write. */
final class DataFolder {
    private final SparkSession spark;
    private final Path root;
    private final PrintWriter progress;
    private final Map<String, Dataset<Row>> opened = new HashMap<>();

    DataFolder(SparkSession spark, String root, PrintWriter progress) {
        this.spark = spark;
        this.root = new Path(root);
        this.progress = progress;
    }

    SparkSession spark() {
        return spark;
    }

    /**
     * Reads a table, after generating it unless an earlier run finished doing so.
     *
     * @param name its path in the folder, which must hold everything that the rows depend on, such as the scale
     */
    Dataset<Row> table(String name, Supplier<Dataset<Row>> generator) {
        return table(name, "parquet", generator);
    }

    /** The same in another format. Text is not compressed, and its schema is the generator's. */
    Dataset<Row> table(String name, String format, Supplier<Dataset<Row>> generator) {
        boolean isParquet = format.equals("parquet");
        return opened.computeIfAbsent(name, unused -> {
            Path path = new Path(root, name);
            generateOnce(
                    name,
                    () -> generator
                            .get()
                            .write()
                            .mode("overwrite")
                            .option("compression", isParquet ? "snappy" : "none")
                            .format(format)
                            .save(path.toString()));
            return isParquet
                    ? spark.read().parquet(path.toString())
                    : spark.read()
                            .schema(generator.get().schema())
                            .format(format)
                            .load(path.toString());
        });
    }

    /** Has {@code writer} write the table of this name, unless an earlier run finished doing so. */
    void generateOnce(String name, Runnable writer) {
        Path path = new Path(root, name);
        if (!isComplete(path)) {
            progress.println("Generating " + path);
            writer.run();
        }
    }

    /** Makes a folder in this one, and gives its full path. In SQL, Spark would look for a relative one in its warehouse. */
    String makeFolder(String name) {
        Path path = new Path(root, name);
        try {
            FileSystem files = path.getFileSystem(spark.sparkContext().hadoopConfiguration());
            files.mkdirs(path);
            return files.makeQualified(path).toString();
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot make " + path, e);
        }
    }

    /** Writes a workload's output, and returns it as read again. */
    Dataset<Row> written(String name, Dataset<Row> output, String... partitionColumns) {
        String folder = new Path(root, "output/" + name).toString();
        output.write().mode("overwrite").partitionBy(partitionColumns).parquet(folder);
        return spark.read().schema(output.schema()).parquet(folder);
    }

    static String atScale(String set, double scale, String table) {
        return set + "-sf" + BigDecimal.valueOf(scale).stripTrailingZeros().toPlainString() + "/" + table;
    }

    private boolean isComplete(Path table) {
        try {
            return table.getFileSystem(spark.sparkContext().hadoopConfiguration())
                    .exists(new Path(table, "_SUCCESS"));
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read " + table, e);
        }
    }
}
