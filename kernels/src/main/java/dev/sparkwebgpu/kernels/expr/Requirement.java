package dev.sparkwebgpu.kernels.expr;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A value that is an error unless a condition is true. A requirement belongs in the size of an outermost list, and may
 * take time proportional to the list. Code that reads the elements omits the requirements, since it has already
 * computed the size.
 */
public enum Requirement implements Operation {
    HOLDS;

    /** Returns {@code size}, and flags the rows in which that is not null and the condition is not true. */
    public static Expr on(Expr size, Expr condition) {
        return new Expr(HOLDS, size.type(), ErrorMode.ANSI, List.of(size, condition));
    }

    /** The same term for rows that are known to meet its requirements. */
    public static Term assumed(Term term) {
        if (term instanceof Term.ListTerm list) {
            return new Term.ListTerm(
                    list.type(),
                    assumed(list.size()),
                    index -> assumed(list.element().apply(index)));
        }
        if (term instanceof Term.StructTerm struct) {
            List<Term> fields =
                    struct.fields().stream().map(Requirement::assumed).toList();
            return new Term.StructTerm(struct.type(), assumed(struct.witness()), fields);
        }
        return assumed((Expr) term);
    }

    public static Expr assumed(Expr expr) {
        return assumed(expr, new HashMap<>());
    }

    private static Expr assumed(Expr expr, Map<Expr, Expr> done) {
        if (!expr.mayRaise()) {
            return expr;
        }
        Expr result = done.get(expr);
        if (result == null) {
            result = expr.operation() == HOLDS
                    ? assumed(expr.arguments().get(0), done)
                    : new Expr(
                            expr.operation(),
                            expr.type(),
                            expr.mode(),
                            expr.arguments().stream()
                                    .map(argument -> assumed(argument, done))
                                    .toList());
            done.put(expr, result);
        }
        return result;
    }

    @Override
    public Value emit(Emitter emitter, Expr call) {
        Value size = emitter.value(call.arguments().get(0));
        Value condition = emitter.value(call.arguments().get(1));
        String failure = emitter.onlyIf(emitter.not(emitter.isTrue(condition)), Flag.ERROR.wgsl());
        String own = emitter.onlyIf(size.valid(), emitter.union(List.of(failure, condition.flags())));
        return size.with(size.valid(), emitter.union(List.of(size.flags(), own)));
    }
}
