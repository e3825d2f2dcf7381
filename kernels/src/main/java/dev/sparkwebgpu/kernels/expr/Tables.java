package dev.sparkwebgpu.kernels.expr;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sparkwebgpu.kernels.column.FixedPoint;
import dev.sparkwebgpu.kernels.column.Primitive;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes the tables of words by which kernels read JSON and CSV. */
public final class Tables {
    private Tables() {}

    public static List<Integer> name(String name) {
        byte[] bytes = name.getBytes(UTF_8);
        List<Integer> words = new ArrayList<>(List.of(bytes.length));
        for (byte each : bytes) {
            words.add(Byte.toUnsignedInt(each));
        }
        return words;
    }

    public static Expr constant(List<Integer> words) {
        ByteBuffer table = ByteBuffer.allocate(words.size() * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        words.forEach(table::putInt);
        return Constant.of(Primitive.BINARY, Datum.of(table.array()));
    }

    /** A decimal's scale, and the four words of the least magnitude that it cannot hold. */
    public static List<Integer> decimal(FixedPoint type) {
        BigInteger bound = BigInteger.TEN.pow(type.precision());
        return Stream.concat(
                        Stream.of(type.scale()),
                        IntStream.range(0, type.bits() / Integer.SIZE)
                                .mapToObj(word ->
                                        bound.shiftRight(word * Integer.SIZE).intValue()))
                .toList();
    }
}
