package dev.sparkwebgpu.kernels.op.aggregate;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Operation;
import dev.sparkwebgpu.kernels.expr.Value;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One running value of an {@link Aggregate}, such as a sum or the least value so far.
 *
 * @param inputs what each row contributes
 * @param restored the results as expressions over the aggregate's {@link #bufferColumn}s. Empty if Spark's buffer does
 *     not hold the results exactly: groups then keep them in extra columns
 */
public record State(Combine combine, List<Expr> inputs, List<Expr> restored) implements Serializable {
    static State sum(Combine.Sum sum, Expr value) {
        return new State(sum, List.of(value), List.of());
    }

    static State binnedSum(Expr topBin, List<Expr> bins) {
        return new State(
                new Combine.BinnedSum(),
                Stream.concat(Stream.of(topBin), bins.stream()).toList(),
                List.of());
    }

    static State pick(PickOrder order, Expr... inputs) {
        return new State(new Combine.Pick(order), List.of(inputs), List.of());
    }

    State restoredFrom(Expr... overBuffer) {
        return new State(combine, inputs, List.of(overBuffer));
    }

    /** A placeholder for a column of the aggregate's own buffer. */
    static Expr bufferColumn(ScalarType type, int index) {
        return Expr.of(new BufferColumn(index), type);
    }

    /** A placeholder for one result of this state, to write the aggregate's buffer with. */
    Expr result(int index) {
        return Expr.of(new Result(this, index), resultType(index));
    }

    List<Expr> results() {
        return IntStream.range(0, inputs.size()).mapToObj(this::result).toList();
    }

    ScalarType resultType(int index) {
        if (combine instanceof Combine.Sum sum) {
            return sum.type();
        }
        return combine instanceof Combine.BinnedSum && index > 0
                ? Primitive.LONG
                : inputs.get(index).type();
    }

    boolean isHeldInBuffer() {
        return !restored.isEmpty();
    }

    private interface Placeholder extends Operation {
        @Override
        default Value emit(Emitter emitter, Expr call) {
            throw new IllegalStateException("A placeholder reached a kernel: " + this);
        }
    }

    private record BufferColumn(int index) implements Placeholder {}

    private record Result(State state, int index) implements Placeholder {}
}
