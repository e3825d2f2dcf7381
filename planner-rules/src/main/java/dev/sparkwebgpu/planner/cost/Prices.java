package dev.sparkwebgpu.planner.cost;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.planner.translate.FunctionRules;
import dev.sparkwebgpu.planner.translate.HostAggregates;
import dev.sparkwebgpu.planner.translate.HostEvaluation;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.spark.TableJoin;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.ConditionalExpression;
import org.apache.spark.sql.catalyst.expressions.Divide;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.HigherOrderFunction;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.PythonUDF;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.UnscaledValue;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.WindowSpec;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.ApproximatePercentile;
import org.apache.spark.sql.catalyst.expressions.aggregate.ImperativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.TypedImperativeAggregate;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.datasources.TextBasedFileFormat;
import org.apache.spark.sql.execution.datasources.v2.V2TableWriteExec;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.python.EvalPythonExec;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StringType;

/**
 * What work costs, in nanoseconds of one core. The benchmark's {@code UnitCostsJob} measures most of these, and
 * docs/prices.md says where each comes from.
 */
public final class Prices {
    /** On each core, the least work for which a query may wait for the device to open and for kernels to compile. */
    public static final double LEAST_QUERY = 50e6;
    /**
     * The price of starting a stage, on each core. Compiling kernels takes about as long as Spark takes to warm up its
     * generated code.
     */
    public static final double STAGE = 2e6;
    /** The share of an operator's price that the device saves. */
    public static final double SAVED = 0.75;

    /** An integrated GPU has few cores, and shares the memory's bandwidth and the chip's power with Spark's tasks. */
    public static final double SAVED_IF_INTEGRATED = 0.4;

    /** A price for each value and for each byte. */
    public record Rate(double perValue, double perByte) {
        public double of(RowWidth row) {
            return perValue * row.values() + perByte * row.bytes();
        }
    }

    public static final Rate FROM_ROWS = new Rate(45, 1);
    /** Less than nothing: Spark's own decoding is spared. */
    public static final Rate FROM_PAGES = new Rate(-15, 0);
    /** Between the device and vectors on the host, either way. */
    public static final Rate VECTORS = new Rate(10, 1);

    public static final Rate READING_COLUMNS = new Rate(25, 0.7);
    public static final Rate READING_TEXT = new Rate(150, 2);
    public static final Rate MOVING_ROWS = new Rate(10, 0.5);
    /** Spark's handling of a row around a pandas or Arrow UDF. Columns add nothing, because a stage copies them too. */
    public static final double AROUND_PYTHON = 100;

    public static final Rate WRITING = new Rate(100, 2);
    private static final double PLAIN = 0.5;
    public static final double COMPARING_OBJECTS = 5;
    private static final double DECIMAL = 45;
    private static final double DECIMAL_DIVISION = 300;
    private static final double DECIMAL_SUM = 25;
    private static final double TEXT = 15;
    private static final double TIME = 50;
    private static final double MATHEMATICS = 35;
    public static final double AGGREGATING_OBJECTS = 150;
    private static final double LAMBDA_ELEMENT = 20;
    private static final double SKETCHING = 60;
    private static final double SUMMARISING = 350;

    /** The families whose functions parse or build text, with a price for each call and for each byte of that text. */
    private static final Map<FunctionRules.Family, Rate> SLOW_ON_TEXT = Map.of(
            FunctionRules.TIME_FORMATS,
            new Rate(250, 0),
            FunctionRules.NUMBER_FORMATS,
            new Rate(550, 0),
            FunctionRules.CSV,
            new Rate(400, 3),
            FunctionRules.ENCODINGS,
            new Rate(120, 1),
            FunctionRules.REGEXES,
            new Rate(150, 3),
            FunctionRules.URLS,
            new Rate(150, 3),
            FunctionRules.JSON,
            new Rate(1200, 3));

    public static final double FINDING_A_GROUP = 25;
    /** Consecutive rows from a shuffle seldom share a group, so merging misses the CPU's caches. */
    public static final double MERGING_A_GROUP = 300;

    private static final double PROBING = 50;
    private static final Rate JOINING = new Rate(PLAIN, 0);
    /** What the device is assumed to lose to Spark on each pair of rows of a join without keys. */
    public static final double PAIRING = 2;

    public static final double TESTING_A_PAIR = 2;

    public static final double SORTING = 300;
    private static final double SHUFFLING = 300;

    /** What one thread of the driver spends on a row of Spark's broadcast: reading, hashing and serializing it. */
    private static final double BUILDING_A_RELATION = 300;

    /** What a task of Spark's shuffle spends on each partition that it has rows for: a file and a compressor. */
    private static final double OPENING_A_PARTITION = 5e5;

    /** What a task spends on starting one of Spark's aggregates or sorts: its generated code, and a page of memory. */
    public static final double STARTING_A_BUFFER = 10e6;

    /** What each of a task's first rows costs in Spark's generated code, until the JVM has compiled that. */
    private static final double WARMING_UP = 250;

    private static final double ROWS_TO_WARM_UP = 1e5;

    public static final double WINDOW_FUNCTION = 150;
    /** A guess for what is not measured, such as a user's function. */
    public static final double UNKNOWN = 500;

    private Prices() {}

    /** How many rows an operator pays for, given how many rows each operator gives. */
    public static double rowsRead(SparkPlan operator, ToDoubleFunction<SparkPlan> rows) {
        // A broadcast join's table is made with the broadcast, wherever the join runs. A product pays for its pairs.
        if (TableJoin.of(operator)
                .filter(join -> join.isBroadcast() || !join.hasKeys())
                .isPresent()) {
            return rows.applyAsDouble(Chains.below(operator));
        }
        return operator.children().isEmpty()
                ? rows.applyAsDouble(operator)
                : Scala.list(operator.children()).stream().mapToDouble(rows).sum();
    }

    /** What Spark spends on an operator beside the price of its rows, in so many tasks at once. */
    public static double ofStarting(SparkPlan operator, double rows, int tasks) {
        if (operator instanceof ShuffleExchangeExec exchange) {
            return OPENING_A_PARTITION
                    * Math.min(
                            rows, (double) tasks * exchange.outputPartitioning().numPartitions());
        }
        if (operator instanceof BaseAggregateExec || operator instanceof SortExec) {
            return STARTING_A_BUFFER * tasks;
        }
        // A chain of operators is one class of generated code, so only its first pays.
        return (operator instanceof BaseJoinExec || operator instanceof FilterExec) && isInput(Chains.below(operator))
                ? WARMING_UP * Math.min(rows, ROWS_TO_WARM_UP * tasks)
                : 0;
    }

    private static boolean isInput(SparkPlan child) {
        return child.children().isEmpty() || child instanceof AQEShuffleReadExec || child instanceof Exchange;
    }

    /** What Spark spends on one row in an operator that no stage can hold. */
    public static double ofRowWithoutRule(SparkPlan operator, Estimates sizes) {
        RowWidth row = sizes.width(operator);
        if (operator.children().isEmpty()) {
            boolean parsesText = operator instanceof FileSourceScanExec scan
                    && scan.relation().fileFormat() instanceof TextBasedFileFormat;
            return (parsesText ? READING_TEXT : READING_COLUMNS).of(row);
        } else if (operator instanceof Exchange) {
            return ofShuffling(row);
        } else if (operator instanceof EvalPythonExec) {
            return UNKNOWN + WRITING.of(row);
        } else if (operator instanceof V2TableWriteExec) {
            return WRITING.of(sizes.width(operator.children().head()));
        }
        return ofExpressions(operator, sizes) + (operator instanceof BaseJoinExec ? ofJoining(row) : 0);
    }

    /** What Spark spends on one streamed row for testing it with each row of the table, in a join without keys. */
    public static double ofPairs(SparkPlan operator, ToDoubleFunction<SparkPlan> rows, Estimates sizes) {
        return TableJoin.of(operator)
                .filter(join -> !join.hasKeys())
                .map(join -> rows.applyAsDouble(join.table()) * (TESTING_A_PAIR + ofExpressions(operator, sizes)))
                .orElse(0.0);
    }

    public static double ofShuffling(RowWidth row) {
        return SHUFFLING + MOVING_ROWS.of(row);
    }

    public static double ofBuildingRelation(RowWidth row) {
        return BUILDING_A_RELATION + MOVING_ROWS.of(row);
    }

    public static double ofJoining(RowWidth row) {
        return PROBING + JOINING.of(row);
    }

    /** What a stage spends on bringing one row's inputs of an expression to the host, and its value back. */
    public static double ofMovingToHost(Expression expression, Estimates sizes) {
        double inputs = Scala.list(expression.references()).stream()
                .mapToDouble(input -> VECTORS.of(sizes.width(input)))
                .sum();
        return inputs + FROM_ROWS.of(sizes.width(expression));
    }

    /** The part of {@link #ofExpressions} that the CPU still spends inside a stage, on host expressions and in Python. */
    public static double keptByCpu(SparkPlan operator, Estimates sizes) {
        double python = operator instanceof EvalPythonExec udfs
                ? Scala.list(udfs.udfs()).stream()
                        .mapToDouble(udf -> UNKNOWN
                                * Scala.list(udf.map(part -> part)).stream()
                                        .filter(PythonUDF.class::isInstance)
                                        .count())
                        .sum()
                : 0;
        double aggregates = HostAggregates.of(operator)
                .map(split -> FINDING_A_GROUP
                        + split.functionsOnHost().stream()
                                .mapToDouble(function -> function instanceof ApproximatePercentile
                                        ? AGGREGATING_OBJECTS
                                        : of(function, sizes))
                                .sum())
                .orElse(0.0);
        return python
                + aggregates
                + HostEvaluation.neededBy(operator).stream()
                        .mapToDouble(expression -> of(expression, sizes))
                        .sum();
    }

    /** What Spark spends on evaluating an operator's expressions for one row. */
    public static double ofExpressions(SparkPlan operator, Estimates sizes) {
        return Scala.list(operator.expressions()).stream()
                .mapToDouble(tree -> of(tree, sizes))
                .sum();
    }

    /** What Spark spends on evaluating an expression for one row. */
    public static double of(Expression tree, Estimates sizes) {
        // Window specifications and partitionings have no type, and are never evaluated.
        if (tree instanceof WindowSpec || tree instanceof Partitioning) {
            return 0;
        }
        List<Expression> operands = Scala.list(tree.children());
        return ofCall(tree, operands, sizes)
                + operands.stream().mapToDouble(operand -> of(operand, sizes)).sum();
    }

    public static boolean isSlowOnText(FunctionRules.Family family) {
        return SLOW_ON_TEXT.containsKey(family);
    }

    /** What Spark spends on a call of which only the family is known. */
    public static double ofCallIn(FunctionRules.Family family, double textBytes) {
        return isSlowOnText(family) ? requireNonNull(SLOW_ON_TEXT.get(family)).of(new RowWidth(1, textBytes)) : TEXT;
    }

    private static double ofCall(Expression call, List<Expression> operands, Estimates sizes) {
        if (operands.isEmpty()
                || call instanceof Alias
                || call instanceof WindowExpression
                || call instanceof SortOrder
                || call instanceof AggregateExpression
                || call instanceof IsNotNull) {
            return 0;
        }
        if (call instanceof HigherOrderFunction) {
            return LAMBDA_ELEMENT * Math.max(1, sizes.width(operands.get(0)).bytes() / Long.BYTES);
        }
        if (call instanceof ApproximatePercentile) {
            return SUMMARISING;
        }
        if (call instanceof ImperativeAggregate) {
            return call instanceof TypedImperativeAggregate ? AGGREGATING_OBJECTS : SKETCHING;
        }
        if (call instanceof UserDefinedExpression) {
            return UNKNOWN;
        }
        if (FunctionRules.MATHEMATICS.has(call)) {
            return MATHEMATICS;
        }
        Optional<Expression> text = Stream.concat(operands.stream(), Stream.of(call))
                .filter(value -> value.dataType() instanceof StringType || value.dataType() instanceof BinaryType)
                .filter(value -> !value.foldable())
                .findFirst();
        for (Map.Entry<FunctionRules.Family, Rate> family : SLOW_ON_TEXT.entrySet()) {
            if (text.isPresent() && family.getKey().has(call)) {
                return family.getValue().of(sizes.width(text.get()));
            }
        }
        DataType operand = operands.get(0).dataType();
        boolean isDecimal = operand instanceof DecimalType || call.dataType() instanceof DecimalType;
        if (call instanceof BinaryComparison || call instanceof In || call instanceof InSet) {
            return isDecimal || Estimates.varies(operands.get(0)) ? COMPARING_OBJECTS : PLAIN;
        } else if (call instanceof UnscaledValue || call instanceof ConditionalExpression) {
            return PLAIN;
        } else if (isDecimal && call instanceof Divide) {
            return DECIMAL_DIVISION;
        } else if (isDecimal) {
            return call instanceof AggregateFunction ? DECIMAL_SUM : DECIMAL;
        } else if (Estimates.varies(operands.get(0)) || Estimates.varies(call)) {
            return TEXT + READING_COLUMNS.of(sizes.width(operands.get(0)));
        }
        return operand instanceof DatetimeType && !(call instanceof AggregateFunction) ? TIME : PLAIN;
    }
}
