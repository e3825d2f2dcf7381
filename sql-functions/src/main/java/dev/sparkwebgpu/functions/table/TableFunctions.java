package dev.sparkwebgpu.functions.table;

import dev.sparkwebgpu.functions.Argument;
import dev.sparkwebgpu.runtime.spark.PlanApi;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import org.apache.spark.sql.catalyst.expressions.FunctionTableSubqueryArgumentExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.types.StringType;
import scala.Function1;
import scala.Tuple3;
import scala.collection.immutable.Seq;

/** Registers the table functions with a session, and plans their calls. */
public final class TableFunctions {
    private static final int ARITY = 3;

    private TableFunctions() {}

    public static void inject(SparkSessionExtensions extensions, TableFunction... functions) {
        for (TableFunction function : functions) {
            inject(
                    extensions,
                    function.name(),
                    function.usage(),
                    ARITY,
                    arguments -> function.analyze(
                            table(function.table(), arguments.get(0)),
                            text(function.first(), arguments.get(1)),
                            text(function.second(), arguments.get(2))));
        }
        inject(extensions, Doctor.NAME, Doctor.USAGE, 0, none -> Doctor.plan(SparkSession.active()));
        extensions.injectPlannerStrategy(session -> new Strategy());
    }

    private static void inject(
            SparkSessionExtensions extensions,
            String name,
            String usage,
            int arity,
            Function<List<Expression>, LogicalPlan> analyzer) {
        ExpressionInfo info = new ExpressionInfo(
                TableFunctions.class.getName(), null, name, usage, "", "", "", "table_funcs", "", "", "");
        Function1<Seq<Expression>, LogicalPlan> builder = arguments -> {
            if (arguments.size() != arity) {
                throw Argument.raise(
                        "WRONG_NUM_ARGS.WITHOUT_SUGGESTION",
                        Map.of(
                                "functionName",
                                "`" + name + "`",
                                "expectedNum",
                                Integer.toString(arity),
                                "actualNum",
                                Integer.toString(arguments.size()),
                                "docroot",
                                "https://spark.apache.org/docs/latest"));
            }
            return analyzer.apply(Scala.list(arguments));
        };
        extensions.injectTableFunction(new Tuple3<>(new FunctionIdentifier(name), info, builder));
    }

    private static LogicalPlan table(Argument argument, Expression value) {
        if (!(value instanceof FunctionTableSubqueryArgumentExpression table)) {
            throw argument.reject("expects TABLE(name) or TABLE(query), but got " + value.sql());
        }
        if (PlanApi.repartitions(table)) {
            throw argument.reject(
                    "takes no PARTITION BY or WITH SINGLE PARTITION. Use DISTRIBUTE BY inside TABLE(query)");
        }
        if (table.outerAttrs().nonEmpty()) {
            throw argument.reject("cannot refer to " + table.outerAttrs().head().sql() + " of an outer query");
        }
        return table.plan();
    }

    private static String text(Argument argument, Expression value) {
        Object text = value.foldable() && value.dataType() instanceof StringType ? value.eval(null) : null;
        if (text == null) {
            throw argument.reject("expects a constant string, but got " + value.sql());
        }
        return text.toString();
    }

    private static final class Strategy extends SparkStrategy {
        @Override
        public Seq<SparkPlan> apply(LogicalPlan plan) {
            return Scala.seq(
                    plan instanceof TableCallNode node
                            ? List.of(node.call().plan(node.inputs(), node.output(), planLater(node.child())))
                            : List.<SparkPlan>of());
        }
    }
}
