package dev.sparkwebgpu.kernels.expr.loop;

import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.expr.Operation;
import dev.sparkwebgpu.kernels.expr.Value;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Supplier;

/**
 * An operation that loops over one row's array. Its first operand is the array's size, and null counts as 0.
 *
 * <p>One invocation runs a whole loop, so a loop and those inside it have a budget of steps. A turn costs some steps, and
 * each byte of text that it may read costs one more. A loop that runs out is doubted.
 */
interface Loop extends Operation {
    int MOST_TURNS = 1 << 14;
    int STEPS_PER_TURN = 32;

    int level();

    @Override
    default int loopsRead(int byOperands) {
        return byOperands & ~(1 << level());
    }

    /** The name of the array's size, which is cut just past the most turns. */
    static String count(Emitter emitter, Expr call) {
        Value size = emitter.value(call.arguments().get(0));
        return emitter.pick(size.valid(), emitter.let("clamp($0, 0, $1)", size, MOST_TURNS + 1), "0i");
    }

    /** Emits turns while a condition holds. Each gives its flags, and this returns the name of the flags of all. */
    default String repeat(Emitter emitter, Expr call, String condition, Supplier<String> turn) {
        Set<Expr> seen = new HashSet<>();
        call.arguments().forEach(operand -> computeAhead(emitter, operand, 1 << level(), seen));
        String flags = emitter.variable(emitter.value(call.arguments().get(0)).flags());
        emitter.loop(level(), MOST_TURNS * STEPS_PER_TURN, condition, steps -> {
            emitter.statement("if ($0 < $1) { $2 |= $3; break; }", steps, STEPS_PER_TURN, flags, Flag.TOO_LONG.wgsl());
            emitter.statement("$0 -= $1;", steps, STEPS_PER_TURN);
            emitter.statement("$0 |= $1;", flags, turn.get());
        });
        return flags;
    }

    /** Like {@link #repeat}, with one turn for each index while a further condition holds. */
    default String forEachIndex(Emitter emitter, Expr call, String condition, Supplier<String> turn) {
        String count = count(emitter, call);
        String index = emitter.variable("0i");
        return repeat(emitter, call, index + " < " + count + " && " + condition, () -> {
            Variable.bindIndex(emitter, level(), 0, index);
            emitter.statement("$0++;", index);
            return turn.get();
        });
    }

    /** Computes before a loop the parts that are the same in each turn. */
    private static void computeAhead(Emitter emitter, Expr part, int varying, Set<Expr> seen) {
        if (part.arguments().isEmpty() || !seen.add(part)) {
            return;
        }
        if ((part.loopsRead() & varying) == 0) {
            emitter.value(part);
        } else if (!part.operation().hasOwnScope()) {
            int inside = part.operation() instanceof Loop inner ? varying | (1 << inner.level()) : varying;
            part.arguments().forEach(operand -> computeAhead(emitter, operand, inside, seen));
        }
    }
}
