package dev.sparkwebgpu.kernels.expr.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Datum;
import dev.sparkwebgpu.kernels.expr.Expr;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/** Makes the tables of words that library/json_path.wgsl and library/json_struct.wgsl read. */
final class Tables {
    private Tables() {}

    static List<Integer> name(String name) {
        byte[] bytes = name.getBytes(UTF_8);
        List<Integer> words = new ArrayList<>(List.of(bytes.length));
        for (byte each : bytes) {
            words.add(Byte.toUnsignedInt(each));
        }
        return words;
    }

    static Expr constant(List<Integer> words) {
        ByteBuffer table = ByteBuffer.allocate(words.size() * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        words.forEach(table::putInt);
        return Constant.of(Primitive.BINARY, Datum.of(table.array()));
    }
}
