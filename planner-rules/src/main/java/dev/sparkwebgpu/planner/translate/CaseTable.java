package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Datum;
import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Operation;
import dev.sparkwebgpu.kernels.expr.Value;
import dev.sparkwebgpu.kernels.expr.function.CharacterTable;
import dev.sparkwebgpu.runtime.spark.ExpressionApi;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * The {@link CharacterTable} of a case mapping. The process that runs the kernel derives it from Spark's own function,
 * because the result depends on that process's ICU or JVM, and on its locale.
 */
record CaseTable(Kind kind, boolean usesIcu) implements Operation {
    enum Kind {
        UPPER,
        LOWER,
        START_OF_WORD,
        REST_OF_WORD
    }

    private static final int ASCII_END = 0x80;
    // Unicode keeps all scripts that have cases in its first two planes.
    private static final int CASED_END = 0x20000;
    // This becomes one of two small letters, by its place in a word.
    private static final int CAPITAL_SIGMA = 0x3A3;
    // In these languages, text that is not all ASCII has rules of its own, most of which look at neighbouring letters.
    private static final Set<String> SPECIAL_LANGUAGES =
            Set.of("az", "aze", "el", "ell", "hy", "hye", "lt", "lit", "tr", "tur");
    private static final Map<CaseTable, Datum> TABLES = new ConcurrentHashMap<>();

    static Expr of(Kind kind) {
        return Expr.of(new CaseTable(kind, ExpressionApi.mapsCasesWithIcu()), Primitive.BINARY);
    }

    @Override
    public Value emit(Emitter emitter, Expr call) {
        Datum table = SPECIAL_LANGUAGES.contains(Locale.getDefault().getLanguage())
                ? onlyAscii()
                : TABLES.computeIfAbsent(this, CaseTable::whole);
        return emitter.value(Constant.of(Primitive.BINARY, table));
    }

    private Datum onlyAscii() {
        CharacterTable table = changesBelow(ASCII_END);
        table.doubtLaterPages();
        return table.build();
    }

    private Datum whole() {
        CharacterTable table = changesBelow(CASED_END);
        if (kind == Kind.LOWER || kind == Kind.REST_OF_WORD) {
            table.doubt(CAPITAL_SIGMA);
        }
        return table.build();
    }

    /** Few pages have any change, so each page is tried as a whole first. */
    private CharacterTable changesBelow(int end) {
        CharacterTable table = new CharacterTable();
        for (int first = 0; first < end; first += CharacterTable.PAGE_SIZE) {
            if (Character.getType(first) == Character.SURROGATE) {
                continue;
            }
            UTF8String page = sample(first, first + CharacterTable.PAGE_SIZE);
            if (mapped(page).equals(page)) {
                continue;
            }
            for (int codePoint = first; codePoint < first + CharacterTable.PAGE_SIZE; codePoint++) {
                UTF8String sample = sample(codePoint, codePoint + 1);
                UTF8String mapped = mapped(sample);
                if (!mapped.equals(sample)) {
                    table.replace(codePoint, mapped.toString().substring(1));
                }
            }
        }
        return table;
    }

    /** Each code point follows a character that has no case, and that decides whether a word starts. */
    private UTF8String sample(int first, int end) {
        StringBuilder sample = new StringBuilder();
        for (int codePoint = first; codePoint < end; codePoint++) {
            sample.append(kind == Kind.START_OF_WORD ? ' ' : '0').appendCodePoint(codePoint);
        }
        return UTF8String.fromString(sample.toString());
    }

    private UTF8String mapped(UTF8String text) {
        return switch (kind) {
            case UPPER -> ExpressionApi.upper(text, usesIcu);
            case LOWER -> ExpressionApi.lower(text, usesIcu);
            case START_OF_WORD, REST_OF_WORD -> ExpressionApi.initCap(text, usesIcu);
        };
    }
}
