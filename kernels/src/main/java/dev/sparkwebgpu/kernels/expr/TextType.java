package dev.sparkwebgpu.kernels.expr;

import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Declares WGSL's {@code Text} with as many pieces as one kernel needs, so that the usual single piece is free. */
final class TextType {

    private final SortedSet<Integer> pieceCounts = new TreeSet<>();

    String construct(List<String> pieces) {
        pieceCounts.add(pieces.size());
        return "text_of_" + pieces.size() + "(" + String.join(", ", pieces) + ")";
    }

    String isTooLong(List<String> pieces) {
        return "text_size_" + pieces.size() + "(" + String.join(", ", pieces) + ") > " + Flag.LONGEST_TEXT_BYTES + "u";
    }

    String declarations() {
        if (pieceCounts.isEmpty()) {
            return "";
        }
        int most = pieceCounts.last();
        StringBuilder wgsl = new StringBuilder("""

                struct Text { size: u32, %s }

                fn text_byte(text: Text, at: u32) -> u32 {
                    var address = text.p0.x + at;
                    var start = 0u;
                %s    return byte_at(address);
                }
                """.formatted(
                        each(most, ", ", piece -> "p" + piece + ": Piece"),
                        each(most - 1, "", piece -> """
                                    start += text.p%1$s.y;
                                    if (at >= start) { address = text.p%2$s.x + (at - start); }
                                """.formatted(piece, piece + 1))));
        for (int count : pieceCounts) {
            wgsl.append("""
                    fn text_size_%1$s(%2$s) -> u32 {
                        return %3$s;
                    }
                    fn text_of_%1$s(%2$s) -> Text {
                        let size = text_size_%1$s(%4$s);
                        if (size > %5$su) { return Text(); }
                        return Text(size, %6$s);
                    }
                    """.formatted(
                    count,
                    each(count, ", ", piece -> "p" + piece + ": Piece"),
                    each(count, " + ", piece -> "min(p" + piece + ".y, " + (Flag.LONGEST_TEXT_BYTES + 1) + "u)"),
                    each(count, ", ", piece -> "p" + piece),
                    Flag.LONGEST_TEXT_BYTES,
                    each(most, ", ", piece -> piece < count ? "p" + piece : "Piece()")));
        }
        return wgsl.toString();
    }

    private static String each(int count, String separator, IntFunction<String> item) {
        return IntStream.range(0, count).mapToObj(item).collect(Collectors.joining(separator));
    }
}
