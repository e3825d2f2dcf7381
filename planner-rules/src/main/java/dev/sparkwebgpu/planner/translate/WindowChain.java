package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.window.WindowExec;
import org.apache.spark.sql.execution.window.WindowGroupLimitExec;
import scala.runtime.BoxedUnit;

/**
 * A chain that begins with Spark's operators over sorted rows: a group limit, a window, or one under the other. Filters
 * and projections may follow.
 */
public final class WindowChain {
    private final List<SparkPlan> bottomUp;

    public WindowChain(List<SparkPlan> bottomUp) {
        this.bottomUp = bottomUp;
    }

    public static boolean isCandidate(SparkPlan plan) {
        return plan instanceof WindowExec || plan instanceof WindowGroupLimitExec;
    }

    /** The group limit and the window. */
    public List<SparkPlan> windows() {
        return bottomUp.stream().filter(WindowChain::isCandidate).toList();
    }

    public List<SparkPlan> above() {
        return bottomUp.subList(windows().size(), bottomUp.size());
    }

    public SparkPlan input() {
        return Chains.below(bottomUp.get(0));
    }

    public List<Expression> partitionKeys() {
        return Scala.list(
                bottomUp.get(0) instanceof WindowExec window
                        ? window.partitionSpec()
                        : ((WindowGroupLimitExec) bottomUp.get(0)).partitionSpec());
    }

    List<Expression> orderKeys() {
        return order().stream()
                .skip(partitionKeys().size())
                .map(SortOrder::child)
                .toList();
    }

    /** The order that the chain needs of its input: by the partition keys, and then by the ordering keys. */
    public List<SortOrder> order() {
        return Scala.list(bottomUp.get(0).requiredChildOrdering().head());
    }

    /** Whether another order equals the chain's {@link #order}. */
    public boolean hasOrder(List<SortOrder> other) {
        List<SortOrder> own = order();
        return own.size() == other.size()
                && IntStream.range(0, own.size())
                        .allMatch(key -> own.get(key)
                                        .child()
                                        .semanticEquals(other.get(key).child())
                                && own.get(key)
                                        .direction()
                                        .equals(other.get(key).direction())
                                && own.get(key)
                                        .nullOrdering()
                                        .equals(other.get(key).nullOrdering()));
    }

    /**
     * Whether this group limit can share a stage with the window above it. The window then also sees the dropped rows,
     * which must not change its results for the kept rows.
     */
    public boolean canGoUnder(WindowExec window) {
        WindowChain upper = new WindowChain(List.of(window));
        return bottomUp.size() == 1
                && bottomUp.get(0) instanceof WindowGroupLimitExec
                && hasOrder(upper.order())
                && partitionKeys().size() == upper.partitionKeys().size()
                && calls(window).stream()
                        .allMatch(call -> !Distributions.has(call.windowFunction()) && !WindowFrames.looksAhead(call));
    }

    static List<WindowExpression> calls(WindowExec window) {
        List<WindowExpression> calls = new ArrayList<>();
        Scala.list(window.windowExpression())
                .forEach(column -> ((Expression) column).foreach(part -> {
                    if (part instanceof WindowExpression call) {
                        calls.add(call);
                    }
                    return BoxedUnit.UNIT;
                }));
        return calls;
    }
}
