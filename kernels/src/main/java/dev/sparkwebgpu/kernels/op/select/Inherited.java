package dev.sparkwebgpu.kernels.op.select;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Operation;
import dev.sparkwebgpu.kernels.expr.Position;
import dev.sparkwebgpu.kernels.expr.Value;
import dev.sparkwebgpu.kernels.expr.loop.IndexList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * An int that the pass which writes a list leaves for the passes that write its elements. An {@link IndexList} is then
 * made once for a row, and not once for each element.
 */
record Inherited(int fanOut, int number) implements Operation {
    /** The index lists that the elements of a list read, and that are the same for all of them. */
    static List<Expr> by(List<Output> elements, int fanOut) {
        Set<Expr> lists = new LinkedHashSet<>();
        Set<Expr> seen = new HashSet<>();
        elements.stream().flatMap(Output::exprs).forEach(expr -> collect(expr, fanOut, seen, lists));
        return List.copyOf(lists);
    }

    private static void collect(Expr part, int fanOut, Set<Expr> seen, Set<Expr> lists) {
        if (!seen.add(part) || part.operation().hasOwnScope()) {
            return;
        }
        if (part.operation() instanceof IndexList && part.loopsRead() == 0 && !readsPositionFrom(part, fanOut)) {
            lists.add(part);
        } else {
            part.arguments().forEach(operand -> collect(operand, fanOut, seen, lists));
        }
    }

    private static boolean readsPositionFrom(Expr list, int fanOut) {
        Set<Expr> parts = new HashSet<>();
        list.addPartsTo(parts);
        return parts.stream()
                .anyMatch(part -> part.operation() instanceof Position position && position.fanOut() >= fanOut);
    }

    /** Makes the elements of a list read the values that {@link #by} gave. */
    static List<Output> readBy(List<Output> elements, int fanOut, List<Expr> values) {
        Map<Expr, Expr> replacements = new HashMap<>();
        values.forEach(value ->
                replacements.put(value, Expr.of(new Inherited(fanOut, replacements.size()), Primitive.INT)));
        return values.isEmpty()
                ? elements
                : elements.stream()
                        .map(element -> element.replace(replacements))
                        .toList();
    }

    String variable() {
        return "inherited" + fanOut + "_" + number;
    }

    @Override
    public Value emit(Emitter emitter, Expr call) {
        return new Value(Primitive.INT, List.of(variable()), Emitter.TRUE, Emitter.NO_FLAGS);
    }
}
