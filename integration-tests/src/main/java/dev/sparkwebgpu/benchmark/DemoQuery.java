package dev.sparkwebgpu.benchmark;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;

/** A select and a where for any table. No value makes its expressions fail, even under ANSI rules. */
final class DemoQuery {
    private static final int MOST_COLUMNS = 6;

    private DemoQuery() {}

    static String over(String table, StructType schema) {
        List<StructField> columns =
                Arrays.stream(schema.fields()).limit(MOST_COLUMNS).toList();
        String condition = columns.stream()
                .filter(column -> column.dataType() instanceof NumericType)
                .map(column -> quoted(column) + " > 0")
                .findFirst()
                .orElse(quoted(columns.get(0)) + " is not null");
        return columns.stream()
                .map(column -> expression(column).formatted(quoted(column)) + " as " + quoted(column))
                .collect(joining(",\n       ", "select ", "\nfrom " + table + "\nwhere " + condition));
    }

    private static String expression(StructField column) {
        var type = column.dataType();
        if (type instanceof IntegralType) {
            return "pmod(%s, 60) + 1";
        }
        if (type instanceof NumericType) {
            return "greatest(%s, 1)";
        }
        if (type instanceof DateType || type instanceof TimestampNTZType) {
            return "year(%1$s) * 100 + month(%1$s)";
        }
        return type instanceof StringType ? "substring(%s, 1, 2)" : "%s";
    }

    private static String quoted(StructField column) {
        return QuotingUtils.quoteIdentifier(column.name());
    }
}
