package dev.sparkwebgpu.kernels.expr;

import dev.sparkwebgpu.kernels.column.Register;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** How a value is put together from 32-bit words, lowest first. */
final class Words {
    private Words() {}

    static int count(Register register) {
        return switch (register) {
            case BOOL, INT, FLOAT -> 1;
            case LONG, DOUBLE, TEXT -> 2;
            case BIG -> 4;
        };
    }

    /** Returns the code of a value, given the code of each of its words. */
    static String assemble(Register register, IntFunction<String> word) {
        String words = IntStream.range(0, count(register)).mapToObj(word).collect(Collectors.joining(", "));
        return switch (register) {
            case BOOL -> "bool(" + words + ")";
            case INT -> "bitcast<i32>(" + words + ")";
            case FLOAT -> words;
            case LONG -> "i64_of(" + words + ")";
            case DOUBLE -> "u64_of(" + words + ")";
            case TEXT -> "Piece(" + words + ")";
            case BIG -> "big_of_words(" + words + ")";
        };
    }

    /** Returns the code of a value that lies in a buffer, {@code skipped} words past an address. */
    static String load(Register register, String buffer, String address, int skipped) {
        return assemble(register, word -> buffer + "[" + address + " + " + (skipped + word) + "u]");
    }
}
