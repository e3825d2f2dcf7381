package dev.sparkwebgpu.benchmark;

import com.google.common.collect.Iterators;
import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.Column;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** TPC-DS's tables, from Trino's generator. */
final class TpcdsData {
    private static final Set<Table> LARGE = Set.of(
            Table.STORE_SALES,
            Table.CATALOG_SALES,
            Table.WEB_SALES,
            Table.INVENTORY,
            Table.STORE_RETURNS,
            Table.CATALOG_RETURNS,
            Table.WEB_RETURNS);
    private static final int FILES_AT_SCALE_ONE = 16;

    private TpcdsData() {}

    static Dataset<Row> table(DataFolder data, Table table, double scale) {
        return data.table(
                DataFolder.atScale("tpcds", scale, table.getName()), () -> generate(data.spark(), table, scale));
    }

    private static Dataset<Row> generate(SparkSession spark, Table table, double scale) {
        // The layout depends on the scale alone, so that every master and engine reads the same files.
        int files = LARGE.contains(table) ? (int) Math.ceil(FILES_AT_SCALE_ONE * Math.sqrt(scale)) : 1;
        JavaRDD<Row> rows = JavaSparkContext.fromSparkContext(spark.sparkContext())
                .parallelize(IntStream.rangeClosed(1, files).boxed().toList(), files)
                .flatMap(file -> rows(table, scale, file, files));
        var text = new StructType();
        for (Column column : table.getColumns()) {
            text = text.add(column.getName(), DataTypes.StringType);
        }
        // Spark's text of the queries has the older name of one column.
        return spark.createDataFrame(rows, text)
                .selectExpr(Arrays.stream(table.getColumns())
                        .map(column -> "CAST(%1$s AS %2$s) %1$s".formatted(column.getName(), type(column)))
                        .toArray(String[]::new))
                .withColumnRenamed("c_last_review_date_sk", "c_last_review_date");
    }

    /** The generator's own chunks would leave a table of under a million orders to one task, which takes minutes. */
    private static Iterator<Row> rows(Table table, double scale, int file, int files) {
        Session session = Session.getDefaultSession().withScale(scale).withTable(table);
        long count = session.getScaling().getRowCount(table);
        Results results = new Results(table, count * (file - 1) / files + 1, count * file / files, session);
        return Iterators.transform(
                results.iterator(), rows -> RowFactory.create(rows.get(0).toArray()));
    }

    private static String type(Column column) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER -> "bigint";
            case INTEGER -> "int";
            case DECIMAL ->
                "decimal(%d, %d)"
                        .formatted(
                                column.getType().getPrecision().orElseThrow(),
                                column.getType().getScale().orElseThrow());
            case DATE -> "date";
            case VARCHAR, CHAR, TIME -> "string";
        };
    }
}
