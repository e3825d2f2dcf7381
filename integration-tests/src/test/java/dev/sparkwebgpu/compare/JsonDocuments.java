package dev.sparkwebgpu.compare;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructType;

/** Seeded JSON documents: free ones over a few keys, those of a schema, and damaged copies of either. */
final class JsonDocuments {
    private static final List<String> KEYS = List.of("a", "b", "c", "é", "a b", "🦊", "", "ab");
    private static final int[] CHARACTERS =
            "aZ09 -.,:{}[]'\"\\/\b\t\n\f\r\0\037\177éß\u07FF\u0800€\uD7FF\uE000\uFFFF🦊\uDBFF\uDFFF"
                    .codePoints()
                    .toArray();
    private static final List<String> DAMAGE = Stream.concat(
                    "{}[],:\"'\\-+.0eE1 \t\0\f/#uxé\uFEFF".codePoints().mapToObj(Character::toString),
                    Stream.of("null", "true", "NaN", "-Infinity", "\\u", "\\ud83e", "\"a\":1,", "\"\"", "1e999", "[]"))
            .toList();
    private static final int MOST_DEPTH = 4;

    private final Random random;

    JsonDocuments(long seed) {
        random = new Random(seed);
    }

    /** An object or an array with distinct keys, which is valid. */
    String free() {
        return blanks() + (random.nextInt(4) == 0 ? array(() -> value(1)) : object(1)) + blanks();
    }

    /** A usual value of a type. Its objects lack some fields and have some others. */
    String of(DataType type) {
        if (type instanceof StructType struct) {
            List<String> members = new ArrayList<>(List.of(member("other", value(2))));
            Arrays.stream(struct.fields())
                    .forEach(field -> members.add(member(field.name(), orNull(field.dataType()))));
            Collections.shuffle(members, random);
            return joined("{", members.stream().filter(member -> random.nextInt(6) > 0), "}");
        }
        if (type instanceof ArrayType array) {
            return array(() -> orNull(array.elementType()));
        }
        if (type instanceof DecimalType decimal) {
            BigDecimal number = new BigDecimal(new BigInteger(3 * decimal.precision() + 6, random), decimal.scale() + 2)
                    .movePointLeft(random.nextInt(3) * random.nextInt(6));
            return (random.nextBoolean() ? number : number.negate()).toString();
        }
        return switch (type.typeName()) {
            case "boolean" -> Boolean.toString(random.nextBoolean());
            case "byte", "short", "integer", "long" -> integer(type.defaultSize() * Byte.SIZE);
            case "float", "double" -> random.nextInt(4) == 0 ? integer(Long.SIZE) : fraction();
            case "date" -> '"' + date() + '"';
            case "timestamp_ntz" -> '"' + time() + '"';
            case "timestamp" -> '"' + time() + pick("", "", "Z", "+05:30", "-08:00", "-00:00") + '"';
            default -> random.nextInt(3) == 0 ? value(2) : quoted(text());
        };
    }

    /** The bytes of a document after an insertion, a deletion, both, or a cut. They may not be valid UTF-8. */
    byte[] damaged(String document) {
        byte[] bytes = document.getBytes(UTF_8);
        int at = random.nextInt(bytes.length);
        int end = random.nextInt(12) == 0 ? bytes.length : at + random.nextInt(2);
        ByteArrayOutputStream result = new ByteArrayOutputStream();
        result.write(bytes, 0, at);
        if (end == at || random.nextBoolean()) {
            result.writeBytes(DAMAGE.get(random.nextInt(DAMAGE.size())).getBytes(UTF_8));
        }
        result.write(bytes, end, bytes.length - end);
        return result.toByteArray();
    }

    private String orNull(DataType type) {
        return random.nextInt(8) == 0 ? "null" : of(type);
    }

    private String value(int depth) {
        return switch (random.nextInt(depth < MOST_DEPTH ? 9 : 5)) {
            case 0 -> pick("true", "false", "null", "0", "-0", "98765432109876543210");
            case 1 -> integer(Long.SIZE);
            case 2 -> fraction();
            case 3, 4 -> quoted(text());
            case 5, 6 -> array(() -> value(depth + 1));
            default -> object(depth + 1);
        };
    }

    private String object(int depth) {
        List<String> members = new ArrayList<>();
        for (String key : KEYS) {
            if (random.nextInt(key.equals("a") || key.equals("b") ? 2 : 4 * depth) == 0) {
                members.add(member(key, value(depth)));
            }
        }
        Collections.shuffle(members, random);
        return joined("{", members.stream(), "}");
    }

    private String array(Supplier<String> element) {
        return joined("[", Stream.generate(element).limit(random.nextInt(4)), "]");
    }

    private String member(String key, String value) {
        return quoted(key) + blanks() + ":" + blanks() + value;
    }

    private String joined(String open, Stream<String> parts, String close) {
        return parts.map(part -> blanks() + part + blanks()).collect(Collectors.joining(",", open + blanks(), close));
    }

    private String blanks() {
        return pick("", "", "", "", "", " ", "\n\t", "\r\n");
    }

    private String text() {
        int[] codes = random.ints(random.nextInt(7), 0, CHARACTERS.length)
                .map(at -> CHARACTERS[at])
                .toArray();
        return new String(codes, 0, codes.length);
    }

    private String quoted(String text) {
        return text.codePoints().mapToObj(this::spelled).collect(Collectors.joining("", "\"", "\""));
    }

    private String spelled(int code) {
        int escape = "\"\\/\b\t\n\f\r".indexOf(code);
        boolean needsEscape = code < ' ' || code == '"' || code == '\\';
        if (!needsEscape && random.nextInt(6) > 0) {
            return Character.toString(code);
        }
        if (escape >= 0 && random.nextInt(4) > 0) {
            return "\\" + "\"\\/btnfr".charAt(escape);
        }
        return Character.toString(code)
                .chars()
                .mapToObj(unit -> random.nextBoolean() ? "\\u%04x".formatted(unit) : "\\u%04X".formatted(unit))
                .collect(Collectors.joining());
    }

    private String integer(int bits) {
        return Long.toString(
                random.nextLong() >> (Long.SIZE - (random.nextBoolean() ? bits : 1 + random.nextInt(bits))));
    }

    private String fraction() {
        BigInteger digits = BigInteger.valueOf(random.nextLong() >> random.nextInt(Long.SIZE));
        return switch (random.nextInt(5)) {
            case 0 -> Double.toString(random.nextGaussian() * 100);
            case 1 -> digits + pick("e", "E", "e+", "E-", ".5e-") + random.nextInt(20);
            case 2 -> pick("0.0", "-0.0", "0.001", "0.0009", "9999999.5", "10000000.0", "2.50", "100.0", "0.00");
            default -> new BigDecimal(digits, 1 + random.nextInt(18)).toPlainString();
        };
    }

    private String date() {
        return LocalDate.ofEpochDay(
                        random.nextInt(4) == 0 ? random.nextInt(-719_000, 2_932_000) : random.nextInt(30_000))
                .toString();
    }

    private String time() {
        String clock = "%02d:%02d:%02d".formatted(random.nextInt(24), random.nextInt(60), random.nextInt(60));
        String fraction = ".%09d".formatted(random.nextInt(1_000_000_000)).substring(0, 2 + random.nextInt(9));
        // The clocks of New York changed on those two days.
        return pick(date(), date(), "2024-03-10", "2024-11-03") + pick("T", " ") + clock + pick("", fraction);
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
