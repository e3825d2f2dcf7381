package dev.sparkwebgpu.runtime.spark;

import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.csv.CSVOptions;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.JsonTuple;
import org.apache.spark.sql.catalyst.expressions.StringTranslate;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.apache.spark.util.Utils;

/** Spark 3.5's forms of the parts of expressions that Spark 4 has changed. It has no collations, variants or ICU. */
public final class ExpressionApi {
    // Java cannot name a member of a package object.
    private static final Class<?> NULL_INTOLERANT =
            Utils.classForName(Expression.class.getPackageName() + ".package$NullIntolerant", false, true);

    private ExpressionApi() {}

    public static InternalRow firstRow(JsonTuple tuple, InternalRow input) {
        return tuple.eval(input).toIterator().next();
    }

    public static boolean isNullIntolerant(Expression expression) {
        return NULL_INTOLERANT.isInstance(expression);
    }

    public static boolean hasCollation(DataType type) {
        return false;
    }

    public static boolean isVariantStruct(DataType type) {
        return false;
    }

    public static boolean prunesColumns(CSVOptions options, StructType required) {
        return options.isColumnPruningEnabled();
    }

    public static Map<String, String> translations(UTF8String from, UTF8String to) {
        return StringTranslate.buildDict(from, to);
    }

    public static boolean mapsCasesWithIcu() {
        return false;
    }

    public static UTF8String upper(UTF8String text, boolean usesIcu) {
        return text.toUpperCase();
    }

    public static UTF8String lower(UTF8String text, boolean usesIcu) {
        return text.toLowerCase();
    }

    public static UTF8String initCap(UTF8String text, boolean usesIcu) {
        return text.toLowerCase().toTitleCase();
    }
}
