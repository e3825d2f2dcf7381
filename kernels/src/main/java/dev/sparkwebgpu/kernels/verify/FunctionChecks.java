package dev.sparkwebgpu.kernels.verify;

import static dev.sparkwebgpu.kernels.column.Primitive.DOUBLE;
import static dev.sparkwebgpu.kernels.column.Primitive.INT;
import static dev.sparkwebgpu.kernels.column.Primitive.LONG;
import static dev.sparkwebgpu.kernels.column.Primitive.STRING;
import static dev.sparkwebgpu.kernels.column.Primitive.TIMESTAMP;
import static dev.sparkwebgpu.kernels.verify.Sample.ID;
import static dev.sparkwebgpu.kernels.verify.Sample.KEY;
import static dev.sparkwebgpu.kernels.verify.Sample.LARGE;
import static dev.sparkwebgpu.kernels.verify.Sample.REAL;
import static dev.sparkwebgpu.kernels.verify.Sample.SMALL;
import static dev.sparkwebgpu.kernels.verify.Sample.TEXT;
import static dev.sparkwebgpu.kernels.verify.Trial.expect;
import static dev.sparkwebgpu.kernels.verify.Trial.row;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sparkwebgpu.kernels.column.FixedPoint;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Datum;
import dev.sparkwebgpu.kernels.expr.ErrorMode;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Logic;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.csv.CsvReader;
import dev.sparkwebgpu.kernels.expr.function.Arithmetic;
import dev.sparkwebgpu.kernels.expr.function.Bitwise;
import dev.sparkwebgpu.kernels.expr.function.CharacterMapping;
import dev.sparkwebgpu.kernels.expr.function.CharacterTable;
import dev.sparkwebgpu.kernels.expr.function.Conversion;
import dev.sparkwebgpu.kernels.expr.function.Dates;
import dev.sparkwebgpu.kernels.expr.function.Digest;
import dev.sparkwebgpu.kernels.expr.function.Encoding;
import dev.sparkwebgpu.kernels.expr.function.FloatText;
import dev.sparkwebgpu.kernels.expr.function.Formatting;
import dev.sparkwebgpu.kernels.expr.function.Indexes;
import dev.sparkwebgpu.kernels.expr.function.Mathematics;
import dev.sparkwebgpu.kernels.expr.function.Parsing;
import dev.sparkwebgpu.kernels.expr.function.TextEditing;
import dev.sparkwebgpu.kernels.expr.function.Texts;
import dev.sparkwebgpu.kernels.expr.function.TimeFormatting;
import dev.sparkwebgpu.kernels.expr.function.TimeParsing;
import dev.sparkwebgpu.kernels.expr.function.UrlCoding;
import dev.sparkwebgpu.kernels.expr.function.WallClock;
import dev.sparkwebgpu.kernels.expr.json.JsonPath;
import dev.sparkwebgpu.kernels.expr.loop.IndexList;
import dev.sparkwebgpu.kernels.expr.loop.Loops;
import dev.sparkwebgpu.kernels.expr.regex.Matching;
import dev.sparkwebgpu.kernels.expr.regex.RegexProgram;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.net.URLEncoder;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Checks of the families of scalar functions. */
final class FunctionChecks {
    private static final ZoneId ZONE = ZoneId.of("America/New_York");
    private static final Expr WIDE = Expr.of(Conversion.NUMERIC, LONG, SMALL);

    private FunctionChecks() {}

    private static void select(Trial trial, Function<Sample, List<@Nullable Object>> answer, Expr... outputs) {
        expect(trial.rows().stream().map(answer), trial.select(List.of(), outputs));
    }

    private static Expr number(long value) {
        return Constant.of(LONG, Datum.of(value));
    }

    static void integers(Trial trial) {
        Expr divisor = Expr.of(Bitwise.OR, INT, Indexes.minus(Constant.ofInt(500), ID), Indexes.ONE);
        select(
                trial,
                in -> row(
                        in.small() % ((500 - in.id()) | 1),
                        in.small() * in.id(),
                        in.small() >> in.id(),
                        in.key() == null),
                Expr.of(Arithmetic.REMAINDER, INT, SMALL, divisor),
                Expr.of(Arithmetic.MULTIPLY, INT, SMALL, ID),
                Expr.of(Bitwise.SHIFT_RIGHT, INT, SMALL, ID),
                Expr.test(Logic.IS_NULL, KEY));
    }

    static void longsAndDecimals(Trial trial) {
        Expr odd = Expr.of(Bitwise.OR, LONG, WIDE, number(1));
        FixedPoint whole = new FixedPoint(19, 0);
        Expr decimal = Expr.of(Conversion.NUMERIC, whole, LARGE);
        select(
                trial,
                in -> row(
                        in.large() % (in.small() | 1),
                        Long.bitCount(in.large()),
                        BigInteger.valueOf(in.large()).pow(2),
                        new BigDecimal(in.large())
                                .divide(new BigDecimal(in.small() | 1), 6, RoundingMode.HALF_UP)
                                .unscaledValue()),
                Expr.of(Arithmetic.REMAINDER, LONG, LARGE, odd),
                Expr.of(Bitwise.COUNT, INT, LARGE),
                Expr.of(Arithmetic.MULTIPLY, new FixedPoint(38, 0), decimal, decimal),
                Expr.of(Arithmetic.DIVIDE, new FixedPoint(25, 6), decimal, Expr.of(Conversion.NUMERIC, whole, odd)));
    }

    static void doubles(Trial trial) {
        Expr other = Expr.of(Conversion.NUMERIC, DOUBLE, LARGE);
        select(
                trial,
                in -> row(
                        in.real() * in.real() + (double) in.large(),
                        in.large() / in.real(),
                        in.large() % in.real(),
                        Math.sqrt(Math.abs(in.real())),
                        (long) in.real()),
                Expr.of(Arithmetic.ADD, DOUBLE, Expr.of(Arithmetic.MULTIPLY, DOUBLE, REAL, REAL), other),
                Expr.of(Arithmetic.DIVIDE, DOUBLE, other, REAL),
                Expr.of(Arithmetic.REMAINDER, DOUBLE, other, REAL),
                Expr.of(Arithmetic.SQRT, DOUBLE, Expr.of(Arithmetic.ABS, DOUBLE, REAL)),
                Expr.of(Conversion.NUMERIC, LONG, REAL));
    }

    static void mathematics(Trial trial) {
        Expr magnitude = Expr.of(Arithmetic.ABS, DOUBLE, REAL);
        select(
                trial,
                in -> row(
                        StrictMath.exp(in.real()),
                        StrictMath.log(Math.abs(in.real())),
                        new Trial.Near(StrictMath.sin(in.real()))),
                Expr.of(Mathematics.EXP, DOUBLE, REAL),
                Expr.of(Mathematics.LOG, DOUBLE, magnitude),
                Expr.of(Mathematics.SIN, DOUBLE, REAL));
    }

    static void text(Trial trial) {
        CharacterTable table = new CharacterTable();
        table.replace('ß', "SS");
        select(
                trial,
                in -> row(
                        in.text().codePointCount(0, in.text().length()),
                        in.text().contains("ab"),
                        new StringBuilder(in.text()).reverse().toString(),
                        in.text().replace("a", "<>"),
                        in.text().replace("ß", "SS")),
                Texts.length(TEXT),
                Texts.contains(TEXT, "ab"),
                Expr.of(TextEditing.REVERSE, STRING, TEXT),
                Texts.replace(TEXT, "a", "<>"),
                Expr.of(CharacterMapping.TRANSLATE, STRING, TEXT, Constant.of(Primitive.BINARY, table.build())));
    }

    static void casts(Trial trial) {
        Expr digits = Expr.of(Formatting.JAVA_NUMBER, STRING, LARGE);
        Expr real = Expr.of(FloatText.FORMAT, STRING, Expr.of(Conversion.NUMERIC, DOUBLE, SMALL));
        select(
                trial,
                in -> row(Long.toString(in.large()), in.large(), Double.toString(in.small()), (double) in.small()),
                digits,
                Expr.of(Parsing.INTEGER, LONG, digits),
                real,
                Expr.of(FloatText.PARSE, DOUBLE, real));
    }

    static void time(Trial trial) {
        String pattern = "yyyy-MM-dd HH:mm:ss XXX";
        Expr instant = Conversion.retyped(Expr.of(Arithmetic.MULTIPLY, LONG, WIDE, number(1_000_000)), TIMESTAMP);
        Expr date = new WallClock(ZONE).date(instant);
        Expr text = TimeFormatting.by(pattern, ZONE).orElseThrow().apply(instant);
        DateTimeFormatter format = DateTimeFormatter.ofPattern(pattern, Locale.US);
        select(
                trial,
                in -> {
                    ZonedDateTime local = Instant.ofEpochSecond(in.small()).atZone(ZONE);
                    return row(local.getDayOfYear(), format.format(local), in.small() * 1_000_000L);
                },
                Expr.of(Dates.DAY_OF_YEAR, INT, date),
                text,
                TimeParsing.instant(
                        text, TimeParsing.steps(pattern).orElseThrow(), ErrorMode.LEGACY, new WallClock(ZONE)));
    }

    static void regularExpressions(Trial trial) {
        Pattern pattern = Pattern.compile("(\\d+|[^\\w ]{2})a?b*");
        select(
                trial,
                in -> row(
                        pattern.matcher(in.text()).find(),
                        pattern.matcher(in.text()).replaceAll("[$1]")),
                Expr.test(
                        Matching.FINDS,
                        TEXT,
                        RegexProgram.of(pattern.pattern(), 0).table()),
                Expr.of(
                        Matching.REPLACE,
                        STRING,
                        TEXT,
                        RegexProgram.replacing(pattern.pattern(), "[$1]").table(),
                        Indexes.ONE));
    }

    static void json(Trial trial) {
        Expr document = Texts.concat(Texts.of("{\"a\": [null, {\"b\": \"\\u00e9"), TEXT, Texts.of("\"}]}"));
        select(
                trial,
                in -> row("é" + in.text()),
                JsonPath.ROOT.member("a").element(1).member("b").textIn(document));
    }

    static void csv(Trial trial) {
        Expr line =
                Texts.concat(Expr.of(Formatting.JAVA_NUMBER, STRING, LARGE), Texts.of(",\"x,"), TEXT, Texts.of("\""));
        CsvReader reader =
                new CsvReader(new CsvReader.Dialect(',', '"', '\\', false, false, ""), Map.of(), new WallClock(ZONE));
        Term fields = reader.read(line, 2, List.of(0, 1), List.of(LONG, STRING));
        select(trial, in -> row(in.large(), "x," + in.text()), (Expr) Terms.field(fields, 0), (Expr)
                Terms.field(fields, 1));
    }

    static void encodings(Trial trial) {
        select(
                trial,
                in -> row(
                        URLEncoder.encode(in.text(), UTF_8),
                        HexFormat.of().withUpperCase().formatHex(in.text().getBytes(UTF_8))),
                Expr.of(UrlCoding.ENCODE, STRING, TEXT),
                Expr.of(Encoding.HEX_OF_BYTES, STRING, TEXT));
    }

    static void digests(Trial trial) {
        select(
                trial,
                in -> row(digest("MD5", in.text()), digest("SHA-256", in.text()), digest("SHA-512", in.text())),
                Expr.of(Digest.MD5, STRING, TEXT),
                Expr.of(Digest.SHA256, STRING, TEXT, Constant.ofInt(256)),
                Expr.of(Digest.SHA512, STRING, TEXT, Constant.ofInt(512)));
    }

    private static String digest(String algorithm, String text) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance(algorithm).digest(text.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException missing) {
            throw new IllegalStateException(missing);
        }
    }

    static void loops(Trial trial) {
        Expr size = Indexes.plus(Expr.of(Bitwise.AND, INT, ID, Constant.ofInt(7)), Indexes.ONE);
        UnaryOperator<Expr> element = index -> Expr.of(Bitwise.XOR, INT, SMALL, index);
        Expr order = Loops.sortedIndexes(size, (one, other) -> Indexes.less(element.apply(one), element.apply(other)));
        select(
                trial,
                in -> {
                    IntSummaryStatistics elements = IntStream.rangeClosed(0, in.id() & 7)
                            .map(index -> in.small() ^ index)
                            .summaryStatistics();
                    return row((int) elements.getSum(), elements.getMin());
                },
                Loops.fold(size, Indexes.ZERO, (index, sum) -> Expr.of(Arithmetic.ADD, INT, sum, element.apply(index))),
                element.apply(IndexList.at(order, Indexes.ZERO)));
    }
}
