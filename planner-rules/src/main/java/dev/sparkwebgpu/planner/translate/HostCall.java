package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.op.select.Output;
import dev.sparkwebgpu.kernels.op.select.SelectPlan;
import dev.sparkwebgpu.kernels.op.select.Step;
import dev.sparkwebgpu.runtime.replay.LazilyDeserialized;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.task.HostExpression;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;

/**
 * One expression that the host answers. Its selector is made last, when the stage's steps show where it is first used.
 *
 * @param choice the selector's last steps, which keep the rows that the host must answer
 * @param index the lookup of the row's answer, which no other call shares
 * @param latestStep the step of the stage before which the selector must end
 */
record HostCall(
        Expression bound,
        List<Attribute> columns,
        List<Term> inputs,
        List<Expr> key,
        List<Step> choice,
        Expr index,
        int latestStep,
        boolean untilTrue,
        Optional<String> blockers,
        String name) {
    /** The expressions of a finished stage. Each is evaluated for the rows that reach the first step which uses it. */
    static List<HostExpression> expressionsOf(List<HostCall> calls, List<ColumnType> inputs, List<Step> steps) {
        if (calls.isEmpty()) {
            return List.of();
        }
        Map<Expr, Integer> firstUses = new HashMap<>();
        Set<Expr> used = new HashSet<>();
        for (int step = 0; step < steps.size(); step++) {
            steps.get(step).expr().addPartsTo(used);
            noteUses(calls, used, step, firstUses);
        }
        Deque<HostExpression> expressions = new ArrayDeque<>();
        for (int number = calls.size() - 1; number >= 0; number--) {
            HostCall call = calls.get(number);
            int firstUse = Math.min(call.latestStep(), firstUses.getOrDefault(call.index(), steps.size()));
            SelectPlan selector = selector(call, inputs, steps.subList(0, firstUse));
            // The calls that this one reads are needed no later than it is.
            Set<Expr> read = new HashSet<>();
            selector.outputs().stream().flatMap(Output::exprs).forEach(expr -> expr.addPartsTo(read));
            noteUses(calls, read, firstUse, firstUses);
            expressions.addFirst(expression(call, selector));
        }
        return List.copyOf(expressions);
    }

    private static void noteUses(List<HostCall> calls, Set<Expr> used, int step, Map<Expr, Integer> firstUses) {
        calls.stream()
                .map(HostCall::index)
                .filter(used::contains)
                .forEach(index -> firstUses.merge(index, step, Math::min));
    }

    private static SelectPlan selector(HostCall call, List<ColumnType> inputs, List<Step> before) {
        // The stage's own program raises the errors of the checks.
        List<Step> steps = new ArrayList<>(
                before.stream().filter(step -> !(step instanceof Step.Check)).toList());
        steps.addAll(call.choice());
        int fanOuts = (int) steps.stream().filter(Step.FanOut.class::isInstance).count();
        return new SelectPlan(
                inputs,
                steps,
                Stream.concat(call.inputs().stream(), call.key().stream())
                        .map(term -> Output.of(term, fanOuts))
                        .toList());
    }

    private static HostExpression expression(HostCall call, SelectPlan selector) {
        Expression bound = Literals.forSubqueries(call.bound());
        return new HostExpression(
                UUID.randomUUID(),
                selector,
                Chains.typesOf(Scala.seq(call.columns())),
                new LazilyDeserialized<>(bound),
                bound.dataType(),
                call.blockers().isEmpty(),
                call.untilTrue(),
                call.blockers().orElse(call.name() + " meets values that its kernel leaves to Spark"));
    }
}
