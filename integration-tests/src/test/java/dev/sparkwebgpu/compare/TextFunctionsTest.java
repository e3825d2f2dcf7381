package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Searching, editing, encoding and digesting text. {@code -Dsparkwebgpu.rows=N} tries more values. */
class TextFunctionsTest {
    private static final long SEED = Long.getLong("sparkwebgpu.seed", 1);
    private static final int ROWS = Integer.getInteger("sparkwebgpu.rows", 1500);

    private static RowByRow compared(boolean ansi, int rows, List<List<String>> projections) {
        try (Session session = new Session().set("spark.sql.ansi.enabled", ansi)) {
            RowByRow comparison = new RowByRow(session, new RandomTexts(SEED).rows(rows), RandomTexts.SCHEMA);
            projections.forEach(comparison::check);
            return comparison;
        }
    }

    private static void assertAnswersEveryRow(String... expressions) {
        compared(false, ROWS, List.of(List.of(expressions))).assertAgreementWithoutDoubt(false);
    }

    @Test
    void searches() {
        assertAnswersEveryRow(
                "substring_index(words, part, count)",
                "locate(part, words, small)",
                "position(part IN words)",
                "find_in_set(part, words)",
                "trim(BOTH part FROM words)",
                "ltrim('aé😀', words)",
                "rtrim(left(other, 4), words)",
                "levenshtein(words, other)",
                "levenshtein(other, words, nvl(small, 2147483647))");
    }

    @Test
    void edits() {
        assertAnswersEveryRow(
                "reverse(words)",
                // Spark 3.5 reads past the end of a character that is cut off.
                Session.IS_SPARK_4 ? "reverse(bytes)" : "reverse(bytes || binary('end'))",
                "repeat(other, count)",
                "space(small)",
                "translate(words, 'aé😀a,Ж\\u0000ß', '日b\\u0000x𐐀')",
                "translate(words, '', 'x')",
                "overlay(words, part, small, count)",
                "overlay(bytes PLACING broken FROM small)",
                "elt(count, words, 'two', part)",
                "ascii(words)",
                "chr(number)",
                "bit_length(words)",
                "mask(words || digits)",
                "mask(words || digits, NULL, 'é', '😀')",
                "quote(replace(words, ',', '\\''))",
                "format_string('%s, %s', words, part)",
                "bitmap_count(bytes)");
    }

    @Test
    void casesOfJoinedAndMappedText() {
        assertAnswersEveryRow(
                "upper(part || lower(words))",
                "lower(upper(replace(replace(words, 'σ'), 'ς')))",
                "initcap(words || other)",
                "words ILIKE '%' || part || '%'");
    }

    @Test
    void encodings() {
        assertAnswersEveryRow(
                "hex(bytes)",
                "hex(number)",
                "bin(number)",
                "unhex(hexed)",
                "conv(digits, radix, target)",
                "base64(bytes)",
                "unbase64(base64(bytes) || 'é')",
                "try_to_binary(coded, 'base64')",
                "try_to_binary(hexed, 'hex')",
                "decode(encode(words, 'utf-8'), 'UTF-8')",
                "is_valid_utf8(string(broken))",
                "try_validate_utf8(string(broken))",
                "validate_utf8(make_valid_utf8(words))");
    }

    @Test
    void digests() {
        assertAnswersEveryRow(
                "md5(bytes)",
                "sha1(bytes)",
                "crc32(bytes)",
                "sha2(bytes, 256)",
                "sha2(bytes, 512)",
                "sha2(bytes, CASE count WHEN 0 THEN 0 WHEN 1 THEN 224 WHEN 2 THEN 384 ELSE small * 64 END)");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "unbase64(coded)",
                "to_binary(coded, 'base64')",
                "to_binary(hexed, 'hex')",
                "conv(digits, radix, target)",
                "elt(count, words, part)",
                "decode(broken, 'UTF-8')"
            })
    void justTheRowsOnWhichSparkFailsAreHandedBack(String expression) {
        // Spark 3.5 replaces the bytes that it cannot decode.
        assumeTrue(Session.IS_SPARK_4 || !expression.startsWith("decode"));
        compared(true, ROWS / 5, List.of(List.of(expression))).assertAgreementWithoutDoubt(true);
    }

    @Test
    void textThatIsNotValidGetsNoWrongAnswer() {
        String text = "string(IF(small > 6, broken, binary(other)))";
        List<List<String>> projections = List.of(
                List.of(
                        "reverse(" + text + (Session.IS_SPARK_4 ? ")" : " || 'end')"),
                        "locate(part, " + text + ", count)"),
                List.of("lower(" + text + ")"),
                List.of("levenshtein(part, " + text + ")"),
                List.of("btrim(words, " + text + ")"),
                List.of("ascii(" + text + ")"),
                List.of("quote(" + text + ")"),
                List.of("mask(" + text + ")"),
                List.of("printf('%s', " + text + ")"));
        compared(false, ROWS / 5, projections).assertAgreement(false);
    }
}
