package dev.sparkwebgpu.kernels.op.select;

import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.expr.Expr;
import java.io.Serializable;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A fused run of filters, projections and fan-outs, as plain data. All expressions are over the input columns. */
public record SelectPlan(List<ColumnType> inputs, List<Step> steps, List<Output> outputs) implements Serializable {
    // Kernels are kept small, because compile time grows faster than their size.
    public static final int MOST_OPERATIONS = 2000;
    // Nested values repeat their guards and indexes at each use, so a small kernel may weigh much more.
    private static final int FEW_OPERATIONS = 500;
    private static final int MOST_WEIGHT_OF_FEW = 20_000;
    public static final int MOST_DEPTH = 128;
    public static final int MOST_PIECES = 32;
    // About 32 regular expressions, which NVIDIA's driver compiles in some ten seconds.
    private static final int MOST_CODE = 8000;
    private static final String TOO_MUCH_CODE = "too many calls of large functions, such as regular expressions";

    /** Says why an expression is too large for a kernel, if it is. */
    public static Optional<String> excess(Expr expr) {
        if (hasTooManyOperations(List.of(expr))) {
            return Optional.of("it has more than " + MOST_OPERATIONS + " operations");
        }
        if (hasTooMuchCode(List.of(expr))) {
            return Optional.of("it has " + TOO_MUCH_CODE);
        }
        if (expr.depth() > MOST_DEPTH) {
            return Optional.of("it is nested more than " + MOST_DEPTH + " deep");
        }
        if (expr.mostPieces() > MOST_PIECES) {
            return Optional.of("it joins more than " + MOST_PIECES + " strings");
        }
        return Optional.empty();
    }

    private static boolean hasTooManyOperations(List<Expr> exprs) {
        long weight = exprs.stream().mapToLong(Expr::weight).sum();
        return weight > MOST_OPERATIONS
                && (weight > MOST_WEIGHT_OF_FEW || partsOf(exprs).size() > FEW_OPERATIONS);
    }

    private static Set<Expr> partsOf(List<Expr> exprs) {
        Set<Expr> parts = new HashSet<>();
        exprs.forEach(expr -> expr.addPartsTo(parts));
        return parts;
    }

    private static boolean hasTooMuchCode(List<Expr> exprs) {
        if (exprs.stream().mapToLong(Expr::codeSize).sum() <= MOST_CODE) {
            return false;
        }
        // That sum counts a shared part at each use, but a kernel has it once.
        return partsOf(exprs).stream()
                        .mapToLong(part -> part.operation().codeSize())
                        .sum()
                > MOST_CODE;
    }

    /** Says why this plan is too large, if it is. Outputs can be spread over kernels, but filters cannot. */
    public Optional<String> excess() {
        int guards = steps.size();
        while (guards > 0 && steps.get(guards - 1) instanceof Step.Check) {
            guards--;
        }
        if (hasTooManyOperations(
                steps.subList(0, guards).stream().map(Step::expr).toList())) {
            return Optional.of("its conditions have more than " + MOST_OPERATIONS + " operations");
        }
        if (hasTooMuchCode(steps.stream()
                .filter(step -> !(step instanceof Step.Check))
                .map(Step::expr)
                .toList())) {
            return Optional.of("its conditions have " + TOO_MUCH_CODE);
        }
        return Stream.concat(steps.stream().map(Step::expr), outputs.stream().flatMap(Output::exprs))
                .flatMap(expr -> excess(expr).stream())
                .findFirst();
    }
}
