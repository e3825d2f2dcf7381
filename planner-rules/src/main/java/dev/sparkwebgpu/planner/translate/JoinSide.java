package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.spark.TableJoin;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataTypes;
import scala.collection.immutable.Seq;

/**
 * One input of a join, with its keys. A join's kernels compare keys again and again where the host cannot answer them, so
 * a key that may need the host is evaluated once, as a column of its own. So is a computed struct or array, whose code
 * each of its parts would repeat.
 *
 * @param columns the input's columns, and then those keys
 * @param keys the join's keys over {@link #output}
 */
public record JoinSide(SparkPlan input, List<NamedExpression> columns, Seq<Expression> keys) {
    // A join without keys runs as one whose rows all have this key.
    private static final Expression KEY_OF_ALL = new Literal(0, DataTypes.IntegerType);

    private JoinSide(ComputedColumns computed) {
        this(
                computed.input(),
                computed.columns(),
                Scala.seq(computed.values().stream()
                        .map(FloatKeys::markedNormalized)
                        .toList()));
    }

    public static JoinSide of(SparkPlan input, Seq<Expression> keys) {
        return new JoinSide(ComputedColumns.of(input, Scala.list(keys), JoinSide::needsColumn));
    }

    private static boolean needsColumn(Expression key) {
        return HostEvaluation.isLikely(key)
                || (SparkTypes.scalar(key.dataType()).isEmpty() && !FloatKeys.isColumn(key));
    }

    /** The table of a join. A shuffled join's keys have become columns by now, in a projection beneath it. */
    public static JoinSide tableOf(TableJoin join) {
        if (join.hasKeys()) {
            return of(join.table(), join.tableKeys());
        }
        if (!join.isBroadcast()) {
            return of(join.table(), Scala.seq(List.of(KEY_OF_ALL)));
        }
        // The index is made from columns, and a cross join may read no other.
        List<Expression> added = new ArrayList<>(
                RangeCondition.of(join).map(RangeCondition::addedColumns).orElse(List.of()));
        added.add(KEY_OF_ALL);
        ComputedColumns computed = ComputedColumns.ofAll(join.table(), added);
        return new JoinSide(
                computed.input(),
                computed.columns(),
                Scala.seq(computed.values().subList(added.size() - 1, added.size())));
    }

    static List<Expression> streamedKeysOf(TableJoin join) {
        return join.hasKeys()
                ? Scala.list(join.streamedKeys()).stream()
                        .map(FloatKeys::unnormalized)
                        .toList()
                : List.of(KEY_OF_ALL);
    }

    public List<Attribute> output() {
        return columns.stream().map(NamedExpression::toAttribute).toList();
    }

    public SparkPlan withKeyColumns() {
        return columns.size() == input.output().size() ? input : new ProjectExec(Scala.seq(columns), input);
    }

    /** The added columns that are keys, over a row of the input. The subqueries must have run. */
    public List<Expression> boundKeyColumns() {
        return columns.subList(input.output().size(), columns.size()).stream()
                .filter(column -> keys.exists(key -> key.references().contains(column)))
                .map(column -> Literals.forSubqueries(Chains.bound(((Alias) column).child(), input)))
                .toList();
    }
}
