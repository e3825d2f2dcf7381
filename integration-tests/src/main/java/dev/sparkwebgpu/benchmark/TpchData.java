package dev.sparkwebgpu.benchmark;

import com.google.common.collect.Iterators;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/** TPC-H's tables, from Trino's generator, with money as decimal(12,2). */
final class TpchData {
    /** The layout depends on the scale alone, so that every master and engine reads the same files. */
    private static final Map<String, Double> FILES_AT_SCALE_ONE =
            Map.of("lineitem", 3.2, "orders", 1.6, "partsupp", 1.6, "customer", 0.8, "part", 0.8, "supplier", 0.1);

    private TpchData() {}

    static Dataset<Row> table(DataFolder data, String name, double scale) {
        return data.table(DataFolder.atScale("tpch", scale, name), () -> generate(data.spark(), name, scale));
    }

    private static Dataset<Row> generate(SparkSession spark, String name, double scale) {
        int files = Math.max(1, (int) Math.ceil(FILES_AT_SCALE_ONE.getOrDefault(name, 0.0) * scale));
        // Spark's own form of rows spares a conversion of every value.
        JavaRDD<InternalRow> rows = JavaSparkContext.fromSparkContext(spark.sparkContext())
                .parallelize(IntStream.rangeClosed(1, files).boxed().toList(), files)
                .flatMap(file -> rows(TpchTable.getTable(name), scale, file, files));
        var schema = new StructType();
        for (TpchColumn<?> column : TpchTable.getTable(name).getColumns()) {
            schema = schema.add(column.getColumnName(), type(column), false);
        }
        return ((org.apache.spark.sql.classic.SparkSession) spark).internalCreateDataFrame(rows.rdd(), schema, false);
    }

    private static <E extends TpchEntity> Iterator<InternalRow> rows(
            TpchTable<E> table, double scale, int file, int files) {
        List<TpchColumn<E>> columns = table.getColumns();
        return Iterators.transform(table.createGenerator(scale, file, files).iterator(), entity -> {
            Object[] values = new Object[columns.size()];
            for (int i = 0; i < values.length; i++) {
                values[i] = value(columns.get(i), entity);
            }
            return new GenericInternalRow(values);
        });
    }

    private static DataType type(TpchColumn<?> column) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER -> DataTypes.LongType;
            case INTEGER -> DataTypes.IntegerType;
            case DOUBLE -> DataTypes.createDecimalType(12, 2);
            case DATE -> DataTypes.DateType;
            case VARCHAR -> DataTypes.StringType;
        };
    }

    private static <E extends TpchEntity> Object value(TpchColumn<E> column, E entity) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER -> column.getIdentifier(entity);
            case INTEGER -> column.getInteger(entity);
            case DOUBLE -> Decimal.createUnsafe(Math.round(column.getDouble(entity) * 100), 12, 2);
            case DATE -> column.getDate(entity);
            case VARCHAR -> UTF8String.fromString(column.getString(entity));
        };
    }
}
