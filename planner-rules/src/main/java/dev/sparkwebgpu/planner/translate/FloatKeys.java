package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.runtime.column.SparkTypes;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.KnownFloatingPointNormalized;

/**
 * Join keys that hold floating-point numbers. Spark's joins compare bits, so its optimizer gives each key one zero and one
 * NaN, as kernels do by themselves. It misses the joins that are planned from NOT IN.
 */
final class FloatKeys {
    private FloatKeys() {}

    /** Is also true of a key that has no such numbers. */
    static boolean areNormalized(Expression key) {
        boolean onlyArranges = key instanceof CreateNamedStruct
                || key instanceof If
                || key instanceof CaseWhen
                || key instanceof Coalesce;
        return !SparkTypes.hasFloat(key.dataType())
                || key instanceof KnownFloatingPointNormalized
                || (onlyArranges && key.children().forall(FloatKeys::areNormalized));
    }

    /** Says that a column holds a key which was normalized. */
    static Expression markedNormalized(Expression column) {
        return areNormalized(column) ? column : new KnownFloatingPointNormalized(column);
    }

    static boolean isColumn(Expression key) {
        return (key instanceof KnownFloatingPointNormalized marked ? marked.child() : key) instanceof Attribute;
    }

    /** The struct that Spark has rebuilt to normalize it, or else the key itself. */
    static Expression unnormalized(Expression key) {
        return key instanceof KnownFloatingPointNormalized normalized
                        && normalized.child() instanceof If rebuilt
                        && rebuilt.predicate() instanceof IsNull test
                        && rebuilt.falseValue() instanceof CreateNamedStruct
                ? test.child()
                : key;
    }
}
