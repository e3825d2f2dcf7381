package dev.sparkwebgpu.compare;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code upper}, {@code lower} and {@code initcap}, by ICU's rules and by the JVM's. */
class LetterCaseTest {
    private static final String USES_ICU = "spark.sql.icu.caseMappings.enabled";
    private static final StructType SCHEMA = StructType.fromDDL("text STRING");
    private static final int CODE_POINTS_PER_ROW = 64;

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void everyCodePointIsMappedAsSparkMapsIt(boolean usesIcu) {
        List<Row> rows = IntStream.rangeClosed(0, Character.MAX_CODE_POINT / CODE_POINTS_PER_ROW)
                .mapToObj(row -> RowFactory.create(withinAndAtStartOfWord(row * CODE_POINTS_PER_ROW)))
                .toList();
        try (Session session = new Session().set(USES_ICU, usesIcu)) {
            RowByRow comparison = new RowByRow(session, rows, SCHEMA);
            comparison.check(List.of("upper(text)", "lower(text)", "initcap(text)"));
            comparison.assertAgreementWithoutDoubt(false);
        }
    }

    private static String withinAndAtStartOfWord(int first) {
        return IntStream.range(first, first + CODE_POINTS_PER_ROW)
                .filter(codePoint -> Character.getType(codePoint) != Character.SURROGATE && codePoint != 'Σ')
                .mapToObj(Character::toString)
                .map(character -> character + " " + character)
                .collect(Collectors.joining("", "x", ""));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void capitalSigmaDependsOnItsNeighbours(boolean usesIcu) {
        Stream<String> greek = Stream.of("Σ", "ΟΔΟΣ", "ΟΔΟΣ ΣΟΦΙΑΣ.", "ΣΟΦΙΑ", "Α'Σ", "ΑΣ'Α", "σοφός");
        assertAgreement(usesIcu, greek, "upper(text)", "lower(text)", "initcap(text)");
    }

    /** Programs are cached, so each language has expressions of its own. */
    @ParameterizedTest
    @ValueSource(strings = {"tr", "lt", "el"})
    void someLanguagesHaveTheirOwnRules(String language) {
        Locale usual = Locale.getDefault();
        Locale.setDefault(Locale.forLanguageTag(language));
        try {
            String text = "(text || '" + language + "')";
            for (boolean usesIcu : List.of(true, false)) {
                Stream<String> special = Stream.of("é Iİıi", "i\u0307 Ì I\u0307", "άι ή");
                assertAgreement(usesIcu, special, "upper" + text, "lower" + text, "initcap" + text);
            }
        } finally {
            Locale.setDefault(usual);
        }
    }

    private static void assertAgreement(boolean usesIcu, Stream<String> special, String... expressions) {
        List<Row> rows = Stream.concat(
                        special, Stream.generate(() -> "Is it ASCII").limit(100))
                .map(RowFactory::create)
                .toList();
        try (Session session = new Session().set(USES_ICU, usesIcu)) {
            RowByRow comparison = new RowByRow(session, rows, SCHEMA);
            Stream.of(expressions).map(List::of).forEach(comparison::check);
            comparison.assertAgreement(false);
        }
    }
}
