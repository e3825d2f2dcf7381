package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.json.JsonPath;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.json.JsonPathParser$;
import org.apache.spark.sql.catalyst.expressions.json.PathInstruction;
import org.apache.spark.unsafe.types.UTF8String;

/** Translates the literal paths of {@code get_json_object}, as Spark's own parser reads them. */
final class JsonPaths {
    private JsonPaths() {}

    /** Whether the only wildcard of a path, if it has any, is one {@code [*]}. */
    static boolean isCovered(Expression path) {
        List<PathInstruction> steps;
        try {
            steps = parse(path).orElse(List.of());
        } catch (NumberFormatException indexIsTooLarge) {
            return false;
        }
        int wildcard = steps.indexOf(PathInstruction.Wildcard$.MODULE$);
        return wildcard < 0
                || (wildcard == steps.lastIndexOf(PathInstruction.Wildcard$.MODULE$)
                        && wildcard > 0
                        && steps.get(wildcard - 1) instanceof PathInstruction.Subscript$);
    }

    /** The result for a path that {@link #isCovered}. A path that is null or not valid gives null. */
    static Expr select(Expr document, Expression path) {
        return parse(path).map(steps -> select(document, steps)).orElseGet(() -> nothingIn(document));
    }

    /** Null, with the errors of computing the document. */
    static Expr nothingIn(Expr document) {
        return Terms.after(List.of(document), Constant.of(Primitive.STRING, null));
    }

    private static Expr select(Expr document, List<PathInstruction> steps) {
        int wildcard = steps.indexOf(PathInstruction.Wildcard$.MODULE$);
        return wildcard < 0
                ? pathOf(steps).textIn(document)
                : pathOf(steps.subList(0, wildcard))
                        .matchesIn(document, pathOf(steps.subList(wildcard + 1, steps.size())));
    }

    /** Spark's other instructions only announce a name or an index. */
    private static JsonPath pathOf(List<PathInstruction> steps) {
        JsonPath path = JsonPath.ROOT;
        for (PathInstruction step : steps) {
            if (step instanceof PathInstruction.Named named) {
                path = path.member(named.name());
            } else if (step instanceof PathInstruction.Index index) {
                path = path.element(index.index());
            }
        }
        return path;
    }

    private static Optional<List<PathInstruction>> parse(Expression path) {
        return Literals.valueOf(path, UTF8String.class)
                .flatMap(text -> Scala.optional(JsonPathParser$.MODULE$.parse(text.toString())))
                .map(Scala::list);
    }
}
