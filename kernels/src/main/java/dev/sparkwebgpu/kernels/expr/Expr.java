package dev.sparkwebgpu.kernels.expr;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.Register;
import dev.sparkwebgpu.kernels.column.ScalarType;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A scalar expression over a batch's columns. Equal expressions are computed once in a kernel. */
public final class Expr implements Term, Serializable {
    private static final long serialVersionUID = 1L;

    private final Operation operation;
    private final ScalarType type;
    private final ErrorMode mode;
    private final List<Expr> arguments;

    // Cached, because subexpressions are shared and a walk could take exponential time.
    private final int weight;
    private final int codeSize;
    private final int depth;
    private final int mostPieces;
    private final int pieces;
    private final boolean mayRaise;
    private final int loopsRead;
    private transient int hash;

    public Expr(Operation operation, ScalarType type, ErrorMode mode, List<Expr> arguments) {
        this.operation = operation;
        this.type = type;
        this.mode = mode;
        this.arguments = List.copyOf(arguments);
        long total = 1;
        long code = operation.codeSize();
        int deepest = 0;
        int loops = 0;
        pieces = type.register() == Register.TEXT ? operation.pieces(arguments) : 0;
        int most = pieces;
        boolean raises = mode == ErrorMode.ANSI || operation.failsInAnyMode(arguments);
        for (Expr argument : arguments) {
            total += argument.weight;
            code += argument.codeSize;
            deepest = Math.max(deepest, argument.depth);
            most = Math.max(most, argument.mostPieces);
            raises |= argument.mayRaise;
            loops |= argument.loopsRead;
        }
        weight = (int) Math.min(total, Integer.MAX_VALUE);
        codeSize = (int) Math.min(code, Integer.MAX_VALUE);
        depth = deepest + 1;
        mostPieces = most;
        mayRaise = raises;
        loopsRead = operation.loopsRead(loops);
    }

    /** An operation that raises no error. */
    public static Expr of(Operation operation, ScalarType type, Expr... arguments) {
        return new Expr(operation, type, ErrorMode.LEGACY, List.of(arguments));
    }

    public static Expr test(Operation operation, Expr... arguments) {
        return of(operation, Primitive.BOOLEAN, arguments);
    }

    public Operation operation() {
        return operation;
    }

    @Override
    public ScalarType type() {
        return type;
    }

    public ErrorMode mode() {
        return mode;
    }

    public List<Expr> arguments() {
        return arguments;
    }

    @Override
    public Expr witness() {
        return this;
    }

    /** The number of operations, counting a shared one at each use. */
    public int weight() {
        return weight;
    }

    /** Like {@link #weight}, with each operation counted as its {@link Operation#codeSize}. */
    public int codeSize() {
        return codeSize;
    }

    public int depth() {
        return depth;
    }

    /** How many pieces a text value is made of. */
    public int pieces() {
        return pieces;
    }

    /** The most pieces of any text value in this expression. */
    public int mostPieces() {
        return mostPieces;
    }

    /** Whether Spark could raise an error here for some row. */
    public boolean mayRaise() {
        return mayRaise;
    }

    /** The levels of the array loops around this expression whose variables it reads, as bits. */
    public int loopsRead() {
        return loopsRead;
    }

    /** Adds this expression and all within it to a set, without entering those that the set has already. */
    public void addPartsTo(Set<Expr> parts) {
        if (parts.add(this)) {
            arguments.forEach(argument -> argument.addPartsTo(parts));
        }
    }

    /** Swaps subexpressions for others of the same type. */
    public Expr replace(Map<Expr, Expr> replacements) {
        return replaced(new HashMap<>(replacements));
    }

    private Expr replaced(Map<Expr, Expr> done) {
        Expr result = done.get(this);
        if (result == null) {
            result = new Expr(
                    operation,
                    type,
                    mode,
                    arguments.stream().map(argument -> argument.replaced(done)).toList());
            done.put(this, result);
        }
        return result;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof Expr that
                        && hashCode() == that.hashCode()
                        && operation.equals(that.operation)
                        && type.equals(that.type)
                        && mode == that.mode
                        && arguments.equals(that.arguments));
    }

    @Override
    public int hashCode() {
        // Enums hash differently in each process, so the hash is not serialized.
        if (hash == 0) {
            hash = Objects.hash(operation, type, mode, arguments) | 1;
        }
        return hash;
    }

    @Override
    public String toString() {
        return arguments.isEmpty() ? operation.toString() : operation + arguments.toString();
    }
}
