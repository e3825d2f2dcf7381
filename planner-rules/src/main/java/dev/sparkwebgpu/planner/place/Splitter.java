package dev.sparkwebgpu.planner.place;

import dev.sparkwebgpu.planner.Scala;
import dev.sparkwebgpu.planner.translate.Codegen;
import dev.sparkwebgpu.planner.translate.StageTranslator;
import dev.sparkwebgpu.planner.translate.Translator;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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

    /** Returns operators that do the same as this one, from the bottom up, each over the one before. */
    List<Piece> split(SparkPlan operator) {
        Optional<String> obstacle = obstacle(operator);
        if (obstacle.isPresent()) {
            List<SparkPlan> parts = operator instanceof ProjectExec project
                    ? splitProject(project)
                    : operator instanceof FilterExec filter ? splitFilter(filter) : List.of();
            if (parts.size() > 1 && sharesTheSame(operator, parts)) {
                parts.forEach(part -> part.copyTagsFrom(operator));
                return parts.stream()
                        .map(part -> new Piece(part, obstacle(part)))
                        .toList();
            }
        }
        return List.of(new Piece(operator, obstacle));
    }

    private Optional<String> obstacle(SparkPlan operator) {
        Set<ExprId> defined = Demand.ids(operator.outputSet());
        defined.removeAll(Demand.ids(operator.inputSet()));
        return StageTranslator.obstacle(operator)
                .or(() -> Optional.of(PUT_OFF).filter(reason -> !Collections.disjoint(defined, putOff)));
    }

    private static boolean sharesTheSame(SparkPlan whole, List<SparkPlan> parts) {
        List<Expression> kept = parts.stream()
                .flatMap(part -> Codegen.sharedFallible(part).stream())
                .toList();
        return Codegen.sharedFallible(whole).stream()
                .allMatch(shared -> kept.stream().anyMatch(shared::semanticEquals));
    }

    /** The device computes the columns that it can, and passes on what the others need. */
    private List<SparkPlan> splitProject(ProjectExec project) {
        Map<ExprId, NamedExpression> lower = new LinkedHashMap<>();
        List<NamedExpression> upper = new ArrayList<>();
        for (NamedExpression column : Scala.list(project.projectList())) {
            if (column instanceof Alias alias && movesDown(alias, project)) {
                lower.put(alias.exprId(), alias);
                upper.add(alias.toAttribute());
            } else {
                upper.add(column);
            }
        }
        Set<ExprId> needed = new HashSet<>();
        upper.forEach(column -> needed.addAll(Demand.ids(((Expression) column).references())));
        Scala.list(project.child().output()).stream()
                .filter(attribute -> needed.contains(attribute.exprId()))
                .forEach(attribute -> lower.putIfAbsent(attribute.exprId(), attribute));
        ProjectExec below = new ProjectExec(Scala.seq(List.copyOf(lower.values())), project.child());
        return List.of(below, new ProjectExec(Scala.seq(upper), below));
    }

    private boolean movesDown(Alias alias, ProjectExec project) {
        return !(alias.child() instanceof Attribute || alias.child() instanceof Literal)
                && !putOff.contains(alias.exprId())
                && !project.inputSet().contains(alias.toAttribute())
                && Translator.obstacle(alias).isEmpty();
    }

    /** The tests keep their order, so each sees the same rows. Spark gets one run of them. */
    private static List<SparkPlan> splitFilter(FilterExec filter) {
        List<Expression> tests = Codegen.testsInOrder(filter);
        List<Boolean> supported =
                tests.stream().map(test -> Translator.obstacle(test).isEmpty()).toList();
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
