package dev.sparkwebgpu.kernels.expr;

import dev.sparkwebgpu.kernels.column.ScalarType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Picks one of many expressions by index. The code grows with the number of distinct shapes, not of alternatives.
 *
 * <p>Alternatives that apply the same operation become that operation on a choice among their operands, and a choice
 * among literals is a table. Column numbers are literals too, so unpivoting 1,000 columns is one read.
 */
final class Choice {
    private record Shape(Operation operation, ErrorMode mode, List<ScalarType> operandTypes) {
        static Shape of(Expr expr) {
            return new Shape(
                    expr.operation() instanceof Constant ? new Constant(null) : expr.operation(),
                    expr.mode(),
                    expr.arguments().stream().map(Expr::type).toList());
        }
    }

    private Choice() {}

    static Expr among(Expr index, List<Expr> alternatives) {
        Expr first = alternatives.get(0);
        if (alternatives.stream().allMatch(first::equals)) {
            return first;
        }
        List<Shape> shapes = alternatives.stream().map(Shape::of).toList();
        List<Shape> kinds = shapes.stream().distinct().toList();
        if (kinds.size() == 1) {
            return amongAlike(index, alternatives);
        }
        Expr kind = among(
                index,
                shapes.stream()
                        .map(shape -> Constant.ofInt(kinds.indexOf(shape)))
                        .toList());
        List<Expr> conditions = new ArrayList<>();
        List<Term> values = new ArrayList<>();
        for (Shape shape : kinds) {
            // Alternatives of other kinds are never picked here, so any of this kind can stand in for them.
            Expr standIn = alternatives.get(shapes.indexOf(shape));
            conditions.add(Expr.test(Comparison.EQUAL, kind, Constant.ofInt(conditions.size())));
            values.add(among(
                    index,
                    IntStream.range(0, shapes.size())
                            .mapToObj(at -> shapes.get(at).equals(shape) ? alternatives.get(at) : standIn)
                            .toList()));
        }
        return (Expr) Terms.caseWhen(conditions.subList(0, kinds.size() - 1), values);
    }

    private static Expr amongAlike(Expr index, List<Expr> alternatives) {
        Expr first = alternatives.get(0);
        if (first.operation() instanceof Constant) {
            List<Constant> table = alternatives.stream()
                    .map(alternative -> (Constant) alternative.operation())
                    .toList();
            return Expr.of(new Lookup(table), first.type(), index);
        }
        List<Expr> operands = IntStream.range(0, first.arguments().size())
                .mapToObj(operand -> among(
                        index,
                        alternatives.stream()
                                .map(alternative -> alternative.arguments().get(operand))
                                .toList()))
                .toList();
        return new Expr(first.operation(), first.type(), first.mode(), operands);
    }
}
