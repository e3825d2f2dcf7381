package dev.sparkwebgpu.kernels.expr;

import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.Primitive;
import java.util.List;
import java.util.stream.Stream;

/**
 * Lets the host evaluate an expression for the rows that its kernel doubts. A doubted row with no answer raises the expression's <i>request</i>, which is a bit of the flags. The host then selects those rows, and runs the program again with their answers.
 *
 * <p>The answers are two more input columns. One is the sorted list of keys that library/host.wgsl describes, and the next has a value for each key. A key is a row's number in the batch and its position in each fan-out.
 */
public enum HostAnswer implements Operation {
    /** A null that is always doubted. It stands for an expression that has no kernel. */
    UNKNOWN,
    /** The index of the row's answer, or null. The operands are the number of the column of keys, and the row's key. */
    INDEX,
    /** The first operand. If that is doubted, it raises the request in the second operand and no other flag of its own. */
    REQUESTING,
    /** Whether the operand is doubted. It raises only the requests of the expressions that the operand reads. */
    IS_DOUBTED;

    private static final int REQUEST_BITS = 16;
    private static final int REQUESTS = -1 << REQUEST_BITS;

    /** The request of a stage's expression with this number. Every sixteenth expression has the same request. */
    public static int requestOf(int number) {
        return 1 << (REQUEST_BITS + number % REQUEST_BITS);
    }

    public static int requestsIn(int flags) {
        return flags & REQUESTS;
    }

    /** The term for an expression that has no kernel. */
    public static Term unknown(ColumnType type) {
        Term nothing = Terms.nullOf(type);
        return Terms.withWitness(nothing, Expr.of(UNKNOWN, nothing.witness().type()));
    }

    public static Expr index(int keyColumn, List<Expr> key) {
        return Expr.of(
                INDEX,
                Primitive.INT,
                Stream.concat(Stream.of(Constant.ofInt(keyColumn)), key.stream())
                        .toArray(Expr[]::new));
    }

    /** The host's answer where the index is not null, and elsewhere the kernel's. */
    public static Term orKernels(Expr index, Term answer, Term kernels, int number) {
        Expr witness = kernels.witness();
        Expr requesting = Expr.of(REQUESTING, witness.type(), witness, Constant.ofInt(requestOf(number)));
        return Terms.ifElse(Terms.isPresent(index), answer, Terms.withWitness(kernels, requesting));
    }

    @Override
    public boolean failsInAnyMode(List<Expr> arguments) {
        return this == UNKNOWN;
    }

    @Override
    public Value emit(Emitter emitter, Expr call) {
        List<Value> operands = emitter.values(call.arguments());
        return switch (this) {
            case UNKNOWN -> new Constant(null).emit(emitter, call).with(Emitter.FALSE, Flag.NO_KERNEL.wgsl());
            case INDEX -> find(emitter, operands.get(0), operands.subList(1, operands.size()));
            case REQUESTING -> {
                Value value = operands.get(0);
                String request = emitter.let("$0 | bitcast<u32>($1)", requests(emitter, value), operands.get(1));
                yield value.with(value.valid(), emitter.pick(isDoubted(emitter, value), request, value.flags()));
            }
            case IS_DOUBTED ->
                new Value(
                        Primitive.BOOLEAN,
                        List.of(isDoubted(emitter, operands.get(0))),
                        Emitter.TRUE,
                        requests(emitter, operands.get(0)));
        };
    }

    private static Value find(Emitter emitter, Value column, List<Value> key) {
        String range = emitter.let("host_all_keys($0)", column);
        for (int part = 0; part < key.size(); part++) {
            range = emitter.let("host_keys_with($0, $1, $2u, $3u, $4)", column, range, key.size(), part, key.get(part));
        }
        return new Value(
                Primitive.INT,
                List.of(emitter.let("i32($0.x)", range)),
                emitter.let("$0.x < $0.y", range),
                Emitter.NO_FLAGS);
    }

    private static String isDoubted(Emitter emitter, Value value) {
        return emitter.let("($0 & $1u) != 0u", value.flags(), Flag.DOUBTS);
    }

    private static String requests(Emitter emitter, Value value) {
        return emitter.let("$0 & $1u", value.flags(), Integer.toUnsignedString(REQUESTS));
    }
}
