package dev.sparkwebgpu.planner.place;

import dev.sparkwebgpu.planner.translate.HostEvaluation;
import dev.sparkwebgpu.planner.translate.SparkEvaluationOrder;
import dev.sparkwebgpu.planner.translate.StageTranslator;
import dev.sparkwebgpu.planner.translate.Translator;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;

/** Splits an operator into parts that the device can run whole and parts that it cannot, where that changes nothing. */
final class Splitter {
    static final String PUT_OFF = "Spark computes a column that can fail only for the rows that use it";

    private final Set<ExprId> putOff;

    /** @param putOff columns that Spark must compute itself */
    Splitter(Set<ExprId> putOff) {
        this.putOff = putOff;
    }

    /** Splits an operator into pieces that together do the same. The pieces are listed from the bottom up. */
    List<Piece> split(SparkPlan operator) {
        Piece whole = whole(operator);
        if (whole.obstacle().isPresent()) {
            List<SparkPlan> parts = operator instanceof ProjectExec project
                    ? splitProject(project)
                    : operator instanceof FilterExec filter ? splitFilter(filter) : List.of();
            if (parts.size() > 1 && sharesTheSame(operator, parts)) {
                parts.forEach(part -> part.copyTagsFrom(operator));
                return parts.stream().map(this::whole).toList();
            }
        }
        return List.of(whole);
    }

    Piece whole(SparkPlan operator) {
        return new Piece(operator, obstacle(operator));
    }

    private Optional<String> obstacle(SparkPlan operator) {
        Set<ExprId> defined = AlwaysEvaluatedColumns.ids(operator.outputSet());
        defined.removeAll(AlwaysEvaluatedColumns.ids(operator.inputSet()));
        return StageTranslator.obstacle(operator)
                .or(() -> Optional.of(PUT_OFF).filter(reason -> !Collections.disjoint(defined, putOff)));
    }

    private static boolean sharesTheSame(SparkPlan whole, List<SparkPlan> parts) {
        List<Expression> kept = parts.stream()
                .flatMap(part -> SparkEvaluationOrder.sharedFallible(part).stream())
                .toList();
        return SparkEvaluationOrder.sharedFallible(whole).stream()
                .allMatch(shared -> kept.stream().anyMatch(shared::semanticEquals));
    }

    /**
     * The device computes the columns that it can, beneath Spark's part. Of a row's errors Spark raises the first, so a
     * column that can fail never overtakes another: it goes above Spark's part instead, or stays in it.
     */
    private List<SparkPlan> splitProject(ProjectExec project) {
        List<Alias> computed = Scala.list(project.projectList()).stream()
                .flatMap(column ->
                        column instanceof Alias alias && isComputed(alias, project) ? Stream.of(alias) : Stream.empty())
                .toList();
        List<Alias> fallible = computed.stream().filter(Translator::mayFail).toList();
        List<Boolean> onDevice =
                fallible.stream().map(alias -> runsInStage(alias, project)).toList();
        Set<Alias> overtaking = new HashSet<>();
        Set<Alias> later = new HashSet<>();
        if (onDevice.contains(false)) {
            // Spark begins with the subexpressions that columns share, and then with its nondeterministic columns.
            boolean sparkIsFirst = !fallible.stream().allMatch(Alias::deterministic)
                    || SparkEvaluationOrder.sharedFallible(project).stream()
                            .anyMatch(shared ->
                                    HostEvaluation.obstacle(project, shared).isPresent());
            overtaking.addAll(fallible.subList(sparkIsFirst ? 0 : onDevice.indexOf(false), fallible.size()));
            later.addAll(fallible.subList(onDevice.lastIndexOf(false) + 1, fallible.size()));
        }
        Predicate<Alias> goesFirst =
                alias -> computed.contains(alias) && runsInStage(alias, project) && !overtaking.contains(alias);
        if (later.isEmpty()) {
            ProjectExec sparks = movingDown(project, goesFirst);
            return List.of(sparks.child(), sparks);
        }
        ProjectExec last = movingDown(project, alias -> computed.contains(alias) && !later.contains(alias));
        ProjectExec sparks = movingDown((ProjectExec) last.child(), goesFirst);
        return List.of(sparks.child(), sparks, Chains.over(last, sparks));
    }

    private static boolean isComputed(Alias alias, ProjectExec project) {
        return !(alias.child() instanceof Attribute || alias.child() instanceof Literal)
                && !project.inputSet().contains(alias.toAttribute());
    }

    private boolean runsInStage(Alias alias, ProjectExec project) {
        return !putOff.contains(alias.exprId())
                && HostEvaluation.obstacle(project, alias).isEmpty();
    }

    /** The same projection, over another that computes some of its columns and passes on what the others need. */
    private static ProjectExec movingDown(ProjectExec project, Predicate<Alias> movesDown) {
        Map<ExprId, NamedExpression> lower = new LinkedHashMap<>();
        List<NamedExpression> upper = new ArrayList<>();
        for (NamedExpression column : Scala.list(project.projectList())) {
            if (column instanceof Alias alias && movesDown.test(alias)) {
                lower.put(alias.exprId(), alias);
                upper.add(alias.toAttribute());
            } else {
                upper.add(column);
            }
        }
        Set<ExprId> needed = new HashSet<>();
        upper.forEach(column -> needed.addAll(AlwaysEvaluatedColumns.ids(((Expression) column).references())));
        Scala.list(project.child().output()).stream()
                .filter(attribute -> needed.contains(attribute.exprId()))
                .forEach(attribute -> lower.putIfAbsent(attribute.exprId(), attribute));
        return new ProjectExec(
                Scala.seq(upper), new ProjectExec(Scala.seq(List.copyOf(lower.values())), project.child()));
    }

    /**
     * Splits a filter so that Spark evaluates one run of its tests. The tests keep their order, so each sees the same
     * rows.
     */
    private static List<SparkPlan> splitFilter(FilterExec filter) {
        List<Expression> tests = SparkEvaluationOrder.testsInOrder(filter);
        List<Boolean> supported = tests.stream()
                .map(test -> HostEvaluation.obstacle(filter, test).isEmpty())
                .toList();
        if (!supported.contains(false)) {
            return List.of();
        }
        int first = supported.indexOf(false);
        int end = supported.lastIndexOf(false) + 1;
        List<SparkPlan> parts = new ArrayList<>();
        SparkPlan below = filter.child();
        for (List<Expression> run :
                List.of(tests.subList(0, first), tests.subList(first, end), tests.subList(end, tests.size()))) {
            if (!run.isEmpty()) {
                below = new FilterExec(all(run), below);
                parts.add(below);
            }
        }
        return parts;
    }

    private static Expression all(List<Expression> tests) {
        int half = tests.size() / 2;
        return half == 0 ? tests.get(0) : new And(all(tests.subList(0, half)), all(tests.subList(half, tests.size())));
    }
}
