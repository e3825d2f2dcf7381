package dev.sparkwebgpu.planner.place;

import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.FileSourceOptions;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.BloomFilterMightContain;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Multiply;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.StringPredicate;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.orc.OrcFileFormat;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.NumericType;

/** Files of a logical plan, with the filters and projections directly over them. */
record PlainScan(LogicalPlan top, HadoopFsRelation files, List<Expression> conditions) {
    private static final List<Class<?>> NEVER_FAIL = List.of(
            AttributeReference.class,
            Alias.class,
            Literal.class,
            And.class,
            Or.class,
            Not.class,
            IsNull.class,
            IsNotNull.class,
            BinaryComparison.class,
            In.class,
            InSet.class,
            StringPredicate.class,
            AggregateExpression.class,
            Count.class,
            Min.class,
            Max.class);
    // Spark gives a decimal sum this many more digits than its values. That is taken to be enough for any group.
    private static final int SPARE_DIGITS = 10;

    /** Whether a plan only filters, joins and groups files, in ways that no row can make fail. Dropping rows then hides no error. */
    static boolean isHarmless(LogicalPlan plan) {
        boolean isPlain = plan instanceof Project
                || plan instanceof Filter
                || plan instanceof Aggregate
                || (plan instanceof Join join && join.joinType() instanceof InnerLike);
        return isPlain
                ? plan.expressions().forall(PlainScan::neverFails)
                        && plan.children().forall(PlainScan::isHarmless)
                : plan instanceof LogicalRelation leaf
                        && leaf.relation() instanceof HadoopFsRelation
                        && !leaf.isStreaming();
    }

    private static boolean neverFails(Expression tree) {
        return tree instanceof BloomFilterMightContain
                || ((NEVER_FAIL.stream().anyMatch(kind -> kind.isInstance(tree)) || widens(tree) || hasRoom(tree))
                        && tree.children().forall(PlainScan::neverFails));
    }

    /** Whether a sum or a product has a type in which it cannot overflow. */
    private static boolean hasRoom(Expression call) {
        if (!(call instanceof Sum || call instanceof Average || call instanceof Multiply)) {
            return false;
        }
        int digits = call instanceof Multiply ? 1 : SPARE_DIGITS;
        for (Expression operand : Scala.list(call.children())) {
            if (!(operand.dataType() instanceof DecimalType decimal)) {
                return call.dataType() instanceof DoubleType;
            }
            digits += decimal.precision();
        }
        return digits <= DecimalType.MAX_PRECISION();
    }

    private static boolean widens(Expression call) {
        return call instanceof Cast cast
                && cast.child().dataType() instanceof NumericType
                && Cast.canUpCast(cast.child().dataType(), cast.dataType());
    }

    /** Returns the scan from which a column comes unchanged, if the plan above that scan is harmless. */
    static Optional<PlainScan> of(Attribute column, LogicalPlan plan) {
        List<Expression> conditions = new ArrayList<>();
        LogicalPlan below = plan;
        // A column that an aggregate passes on is a key, so a row's group is dropped whole or not at all.
        for (;
                below instanceof Filter || below instanceof Project;
                below = below.children().head()) {
            if (below instanceof Filter filter) {
                conditions.addAll(Scala.list(filter.splitConjunctivePredicates(filter.condition())));
            }
        }
        if (!below.outputSet().contains(column)) {
            return Optional.empty();
        }
        return below instanceof LogicalRelation leaf
                ? Optional.of(new PlainScan(plan, (HadoopFsRelation) leaf.relation(), conditions))
                : Scala.list(below.children()).stream()
                        .filter(side -> side.outputSet().contains(column))
                        .findFirst()
                        .flatMap(side -> of(column, side));
    }

    /**
     * Whether a second scan, of fewer columns, gives the same rows. In a text format, what a malformed record gives
     * depends on the columns that are parsed. Where broken files are skipped, it depends on which parts are read.
     */
    boolean repeatsItsRows() {
        FileSourceOptions options = new FileSourceOptions(files.options());
        return List.of(ParquetFileFormat.class, OrcFileFormat.class)
                        .contains(files.fileFormat().getClass())
                && !options.ignoreCorruptFiles()
                && !options.ignoreMissingFiles();
    }

    long bytes() {
        return files.sizeInBytes();
    }

    /** Whether the scan's filters do more than drop nulls. */
    boolean isSelective() {
        return conditions.stream().anyMatch(test -> !(test instanceof IsNotNull));
    }

    long bloomFilters() {
        return conditions.stream()
                .filter(BloomFilterMightContain.class::isInstance)
                .count();
    }

    /** Whether Spark will read far less than all files, as far as one can tell. A join on a column tests it for null. */
    boolean mayBePruned() {
        List<String> partitioning = List.of(files.partitionSchema().fieldNames());
        return conditions.stream()
                .anyMatch(test -> test.references()
                        .exists(column -> partitioning.stream().anyMatch(column.name()::equalsIgnoreCase)));
    }
}
