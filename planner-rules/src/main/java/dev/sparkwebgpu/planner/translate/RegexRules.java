package dev.sparkwebgpu.planner.translate;

import static dev.sparkwebgpu.planner.translate.Literals.intOf;
import static dev.sparkwebgpu.planner.translate.Literals.isLiteral;
import static dev.sparkwebgpu.planner.translate.Literals.textOf;

import dev.sparkwebgpu.kernels.column.ListOf;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.function.Strings;
import dev.sparkwebgpu.kernels.expr.function.Texts;
import dev.sparkwebgpu.kernels.expr.regex.Matching;
import dev.sparkwebgpu.kernels.expr.regex.Refusal;
import dev.sparkwebgpu.kernels.expr.regex.RegexProgram;
import dev.sparkwebgpu.kernels.expr.regex.Splitting;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal$;
import org.apache.spark.sql.catalyst.expressions.RLike;
import org.apache.spark.sql.catalyst.expressions.RegExpExtract;
import org.apache.spark.sql.catalyst.expressions.RegExpExtractAll;
import org.apache.spark.sql.catalyst.expressions.RegExpExtractBase;
import org.apache.spark.sql.catalyst.expressions.RegExpInStr;
import org.apache.spark.sql.catalyst.expressions.RegExpReplace;
import org.apache.spark.sql.catalyst.expressions.StringSplit;
import org.apache.spark.sql.catalyst.util.ArrayData;

/** Functions of regular expressions. */
final class RegexRules {
    private static final String COUNTS_UNITS = "this version of Spark counts positions in UTF-16 units";
    // One character, and two UTF-16 units.
    private static final String PAIR = Character.toString(Character.MIN_SUPPLEMENTARY_CODE_POINT);

    static final List<FunctionRule<?>> ALL = List.of(
            compiled(
                    FunctionRule.of(RLike.class, "`RLIKE`, `regexp`, `regexp_like`", RegexRules::finds),
                    RegexRules::whole),
            extraction(
                    RegExpExtract.class,
                    "`regexp_extract`, `regexp_substr`",
                    (extract, call) -> Expr.of(
                            Matching.EXTRACT,
                            Primitive.STRING,
                            call.scalar(0),
                            group(extract).table())),
            extraction(RegExpExtractAll.class, "`regexp_extract_all`, `regexp_count`", RegexRules::allMatches)
                    .over(FunctionRule.Operands.TRANSPARENT),
            compiled(
                            FunctionRule.of(
                                    RegExpInStr.class,
                                    "`regexp_instr`",
                                    (find, call) -> Expr.of(
                                            Matching.POSITION,
                                            Primitive.INT,
                                            call.scalar(0),
                                            whole(find).table())),
                            RegexRules::whole)
                    .onlyIf(find -> isLiteral(find.idx()), "the group is not a literal")
                    .onlyIf(find -> probe(find, PAIR + "a", "a", 0).equals(2), COUNTS_UNITS),
            compiled(
                            FunctionRule.of(RegExpReplace.class, "`regexp_replace`", RegexRules::replaced)
                                    .onlyIf(
                                            replace -> isLiteral(replace.rep()) && isLiteral(replace.pos()),
                                            "the replacement or the position is not a literal"),
                            RegexRules::replacing)
                    .onlyIf(
                            replace -> intOf(replace.pos()) == 1
                                    || probe(replace, PAIR + "a", "a", "", 3)
                                            .toString()
                                            .endsWith("a"),
                            COUNTS_UNITS),
            compiled(FunctionRule.of(StringSplit.class, "`split`", RegexRules::fields), RegexRules::whole)
                    .over(FunctionRule.Operands.TRANSPARENT));

    private RegexRules() {}

    /** Limits a rule to the literal patterns that have a program. */
    private static <E extends Expression> FunctionRule<E> compiled(
            FunctionRule<E> rule, Function<E, RegexProgram> program) {
        FunctionRule<E> limited =
                rule.onlyIf(call -> isLiteral(call.children().apply(1)), "the pattern is not a literal");
        for (Refusal refusal : Refusal.values()) {
            limited = limited.onlyIf(
                    call -> !program.apply(call).refusal().equals(Optional.of(refusal)), refusal.reason());
        }
        return limited;
    }

    private static <E extends RegExpExtractBase> FunctionRule<E> extraction(
            Class<E> type, String written, BiFunction<E, Call, Term> translator) {
        return compiled(
                FunctionRule.of(type, written, translator)
                        .onlyIf(extract -> isLiteral(extract.idx()), "the group is not a literal"),
                RegexRules::group);
    }

    private static RegexProgram whole(Expression call) {
        return RegexProgram.of(patternOf(call), 0);
    }

    private static RegexProgram group(RegExpExtractBase extract) {
        return RegexProgram.of(patternOf(extract), intOf(extract.idx()));
    }

    private static RegexProgram replacing(RegExpReplace replace) {
        return RegexProgram.replacing(patternOf(replace), textOf(replace.rep()));
    }

    private static Term finds(RLike like, Call call) {
        // Java's decoder leaves ASCII alone even in text that is not valid, so a search for the bytes is exact.
        return whole(like)
                .plainText()
                .filter(text -> StandardCharsets.US_ASCII.newEncoder().canEncode(text))
                .map(text -> Expr.test(Strings.CONTAINS, call.scalar(0), Texts.of(text)))
                .orElseGet(() ->
                        Expr.test(Matching.FINDS, call.scalar(0), whole(like).table()));
    }

    static boolean hasProgram(String pattern) {
        return RegexProgram.of(pattern, 0).refusal().isEmpty();
    }

    /** Whether a text has a match of a pattern that {@link #hasProgram}. */
    static Expr finds(Expr text, String pattern) {
        return Expr.test(Matching.FINDS, text, RegexProgram.of(pattern, 0).table());
    }

    private static Term allMatches(RegExpExtractAll extract, Call call) {
        Expr text = call.scalar(0);
        Expr program = group(extract).table();
        return new Term.ListTerm(
                (ListOf) call.type(),
                Expr.of(Matching.COUNT, Primitive.INT, text, program),
                index -> Expr.of(Matching.ELEMENT, Primitive.STRING, text, program, index));
    }

    private static Term replaced(RegExpReplace replace, Call call) {
        return Expr.of(
                Matching.REPLACE,
                Primitive.STRING,
                call.scalar(0),
                replacing(replace).table(),
                call.scalar(3));
    }

    private static Term fields(StringSplit split, Call call) {
        if (patternOf(split).isEmpty()) {
            // The version of Spark and a legacy setting decide what becomes of the characters past the limit.
            boolean truncates =
                    ((ArrayData) probe(split, "ab", "", 1)).getUTF8String(0).numBytes() == 1;
            return fields(truncates ? Splitting.INTO_FIRST_CHARACTERS : Splitting.AT_TEXT, Texts.of(""), call);
        }
        return whole(split)
                .plainText()
                .map(text -> fields(Splitting.AT_TEXT, Texts.of(text), call))
                .orElseGet(() -> fields(Splitting.AT_MATCHES, whole(split).table(), call));
    }

    private static Term fields(Splitting splitting, Expr separator, Call call) {
        Expr text = call.scalar(0);
        Expr limit = call.scalar(2);
        return new Term.ListTerm(
                (ListOf) call.type(),
                Expr.of(splitting, Primitive.INT, text, separator, limit),
                index -> Expr.of(splitting, Primitive.STRING, text, separator, limit, index));
    }

    /** What Spark gives for the same function of other operands. */
    private static Object probe(Expression call, Object... operands) {
        List<Expression> literals =
                Arrays.stream(operands).<Expression>map(Literal$.MODULE$::apply).toList();
        return call.withNewChildren(Scala.seq(literals)).eval(InternalRow.empty());
    }

    private static String patternOf(Expression call) {
        return textOf(call.children().apply(1));
    }
}
