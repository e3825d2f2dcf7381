package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry$;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** Builds Catalyst expressions with no session, and without the constructors that differ among Spark's versions. */
final class Expressions {
    private Expressions() {}

    static Expression column(String type) {
        return DataTypeUtils.toAttribute(DataTypes.createStructField("c", DataType.fromDDL(type), true));
    }

    /** A call of a built-in function. No casts are added, so the arguments must have the types that it takes. */
    static Expression call(String name, Expression... arguments) {
        FunctionRegistry registry = FunctionRegistry$.MODULE$.builtin();
        FunctionIdentifier function = registry.listFunction()
                .find(known -> known.funcName().equals(name))
                .get();
        return registry.lookupFunctionBuilder(function).get().apply(Scala.seq(List.of(arguments)));
    }

    static <T> T withAnsi(boolean ansi, Supplier<T> work) {
        SQLConf conf = new SQLConf();
        conf.setConfString("spark.sql.ansi.enabled", Boolean.toString(ansi));
        return SQLConf.withExistingConf(conf, work::get);
    }
}
