package dev.sparkwebgpu.functions.table;

import dev.sparkwebgpu.functions.Argument;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** Finds and makes the columns of table functions. */
public final class Columns {
    private Columns() {}

    /** Compares names as {@code spark.sql.caseSensitive} says. */
    public static boolean sameName(String one, String other) {
        return (Boolean) SQLConf.get().resolver().apply(one, other);
    }

    /** Finds the column with this name. Rejects the argument unless exactly one column matches. */
    public static Attribute find(LogicalPlan table, String name, Argument argument) {
        List<Attribute> columns = Scala.list(table.output());
        List<Attribute> matches =
                columns.stream().filter(column -> sameName(column.name(), name)).toList();
        if (matches.size() != 1) {
            throw argument.reject("'%s' must name one column of the table, which has %s"
                    .formatted(name, columns.stream().map(Attribute::name).toList()));
        }
        return matches.get(0);
    }

    public static Attribute create(String name, DataType type, boolean nullable) {
        return DataTypeUtils.toAttribute(DataTypes.createStructField(name, type, nullable));
    }
}
