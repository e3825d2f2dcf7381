package dev.sparkwebgpu.compare;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;

/** Seeded operands for functions of text. The alphabets are small, so that searches often succeed. */
final class RandomTexts {
    static final StructType SCHEMA = StructType.fromDDL("""
            words STRING, other STRING, part STRING, bytes BINARY, broken BINARY, hexed STRING, coded STRING,
            digits STRING, small INT, count INT, radix INT, target INT, number BIGINT""");

    private static final List<String> ALPHABETS =
            List.of("ab,", "aAbZ ,.", "aé, É", "a ßİıǆǅŉΐﬃK", "日本😀𐐀𐐨 ,a\0", "ЖжσςάȺⱥ\u0307 i");
    private static final List<Integer> RADIXES =
            List.of(2, 8, 10, 10, 16, 16, 36, 7, -2, -10, -16, -36, 1, 0, 37, Integer.MIN_VALUE);
    private static final List<String> BOUNDS = List.of(
            "18446744073709551615",
            "18446744073709551616",
            "9223372036854775808",
            "8000000000000000",
            "FFFFFFFFFFFFFFFF",
            "0",
            "");

    private final Random random;

    RandomTexts(long seed) {
        random = new Random(seed);
    }

    /** The sizes of {@code bytes} count up, to cross each boundary of a digest's padding and of Base64's lines. */
    List<Row> rows(int count) {
        return IntStream.range(0, count).mapToObj(index -> row(index % 270)).toList();
    }

    private Row row(int byteCount) {
        String alphabet = oneOf(ALPHABETS);
        Object[] values = {
            text(alphabet, 24),
            text(alphabet, 16),
            text(alphabet, 2),
            bytes(byteCount),
            damaged(text(alphabet, 8).getBytes(UTF_8)),
            edited(HexFormat.of().formatHex(bytes(random.nextInt(6))), "AFgG/:@` é"),
            edited(Base64.getEncoder().encodeToString(bytes(random.nextInt(8))), "===A \n\u001c-_"),
            oneOf(List.of("", "", "-", " ", " -", "+"))
                    + (random.nextInt(4) == 0
                            ? oneOf(BOUNDS)
                            : text(oneOf(List.of("01", "0123456789", "19aFzZ. é")), 22)),
            random.nextInt(-6, 12),
            random.nextInt(-3, 5),
            oneOf(RADIXES),
            oneOf(RADIXES),
            random.nextLong() >> random.nextInt(Long.SIZE)
        };
        for (int column = 0; column < values.length; column++) {
            values[column] = random.nextInt(30) == 0 ? null : values[column];
        }
        return RowFactory.create(values);
    }

    private String text(String alphabet, int mostCharacters) {
        int[] codePoints = alphabet.codePoints().toArray();
        StringBuilder text = new StringBuilder();
        random.ints(random.nextInt(mostCharacters + 1), 0, codePoints.length)
                .forEach(at -> text.appendCodePoint(codePoints[at]));
        return text.toString();
    }

    private byte[] bytes(int count) {
        byte[] bytes = new byte[count];
        random.nextBytes(bytes);
        return bytes;
    }

    private byte[] damaged(byte[] bytes) {
        if (bytes.length > 0 && random.nextInt(3) == 0) {
            bytes[random.nextInt(bytes.length)] = (byte) random.nextInt(0x70, 0x100);
        }
        return bytes;
    }

    /** Makes up to two edits, more often near the end. */
    private String edited(String text, String insertions) {
        StringBuilder edited = new StringBuilder(text);
        for (int edits = random.nextInt(3); edits > 0; edits--) {
            int at = Math.max(0, edited.length() - random.nextInt(random.nextBoolean() ? 3 : 12));
            edited.replace(at, at + random.nextInt(2), text(insertions, 1));
        }
        return edited.toString();
    }

    private <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
