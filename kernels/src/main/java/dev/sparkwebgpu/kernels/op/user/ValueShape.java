package dev.sparkwebgpu.kernels.op.user;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.ListOf;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.shader.reflect.Binding;
import dev.sparkwebgpu.kernels.shader.reflect.WgslException;
import dev.sparkwebgpu.kernels.shader.reflect.WgslType;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * How a column's values lie in a binding: row after row, with nothing between them.
 *
 * @param length the elements of each row, which is 1 for a number, or {@link #ANY_LENGTH}
 */
public record ValueShape(Primitive element, boolean array, int length) implements Serializable {
    public static final int ANY_LENGTH = -1;

    private static final Map<Primitive, List<WgslType.Scalar>> SCALARS = Map.of(
            Primitive.INT, List.of(WgslType.Scalar.I32, WgslType.Scalar.U32),
            Primitive.LONG, List.of(WgslType.Scalar.I64, WgslType.Scalar.U64),
            Primitive.FLOAT, List.of(WgslType.Scalar.F32),
            Primitive.DOUBLE, List.of(WgslType.Scalar.F64));

    public int elementBytes() {
        return element.bits() / Byte.SIZE;
    }

    public boolean varies() {
        return length == ANY_LENGTH;
    }

    /** Throws a {@link WgslException} if the binding's type does not suit the column's. */
    static ValueShape of(Binding binding, KernelColumn column) {
        boolean array = column.type() instanceof ListOf;
        ColumnType leaf = column.type() instanceof ListOf list ? list.element() : column.type();
        if (!(leaf instanceof Primitive element) || !SCALARS.containsKey(element)) {
            throw new WgslException(
                    binding.line(),
                    "the column '%s' is %s, but a kernel can bind only INT, BIGINT, FLOAT, DOUBLE and arrays of them"
                            .formatted(column.name(), column.typeName()));
        }
        List<WgslType.Scalar> scalars = requireNonNull(SCALARS.get(element));
        if (binding.type() instanceof WgslType.RuntimeArray rows) {
            WgslType row = rows.element();
            if (isOneOf(row, scalars)) {
                return new ValueShape(element, array, array ? ANY_LENGTH : 1);
            }
            if (array && row instanceof WgslType.FixedArray fixed && isOneOf(fixed.element(), scalars)) {
                return new ValueShape(element, true, fixed.length());
            }
            // A vec3 is padded to four elements.
            if (array && row instanceof WgslType.Vector vec && vec.length() != 3 && isOneOf(vec.element(), scalars)) {
                return new ValueShape(element, true, vec.length());
            }
        }
        String wanted = array ? "array<array<%1$s, LENGTH>> or array<%1$s>" : "array<%1$s>";
        throw new WgslException(
                binding.line(),
                "'%s' is %s, but a column of %s needs %s"
                        .formatted(
                                binding.name(), binding.type(), column.typeName(), wanted.formatted(scalars.get(0))));
    }

    private static boolean isOneOf(WgslType type, List<WgslType.Scalar> scalars) {
        WgslType plain = type instanceof WgslType.Atomic atomic ? atomic.element() : type;
        return plain instanceof WgslType.Scalar scalar && scalars.contains(scalar);
    }
}
