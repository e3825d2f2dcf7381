package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.function.UrlCoding;
import dev.sparkwebgpu.kernels.expr.function.UrlPart;
import dev.sparkwebgpu.kernels.expr.regex.Matching;
import dev.sparkwebgpu.kernels.expr.regex.RegexProgram;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.objects.Invoke;
import org.apache.spark.sql.catalyst.expressions.objects.StaticInvoke;
import org.apache.spark.sql.catalyst.expressions.url.ParseUrlEvaluator;

/** Functions of URLs. */
final class UrlRules {
    static final List<FunctionRule<?>> ALL = List.of(
            FunctionRule.ofEvaluator("ParseUrlEvaluator", "evaluate", "`parse_url`, `try_parse_url`", UrlRules::parsed)
                    .onlyIf(
                            parse -> Scala.list(parse.arguments()).stream()
                                    .skip(1)
                                    .allMatch(Literals::isLiteral),
                            "the part or the key is not a literal")
                    .onlyIf(
                            parse -> !hasKey(parse)
                                    || valueOfKey(parse).refusal().isEmpty(),
                            "the key is not a supported regular expression"),
            FunctionRule.ofStatic("UrlCodec", "decode", "`url_decode`, `try_url_decode`", UrlRules::decoded),
            FunctionRule.ofStatic(
                    "UrlCodec", "encode", "`url_encode`", (encode, call) -> call.apply(UrlCoding.ENCODE)));

    private UrlRules() {}

    private static Term parsed(Invoke parse, Call call) {
        String name = Literals.textOf(parse.arguments().apply(1));
        UrlPart part = Arrays.stream(UrlPart.values())
                .filter(known -> known.name().equals(name))
                .findFirst()
                .orElse(UrlPart.NONE);
        if (hasKey(parse) && part != UrlPart.QUERY) {
            return Terms.after(call.operands(), Constant.of(Primitive.STRING, null));
        }
        boolean failsOnError = Literals.valueOf(parse.targetObject(), ParseUrlEvaluator.class)
                .orElseThrow()
                .failOnError();
        Expr value = call.applyTo(part, Call.ansiIf(failsOnError), call.scalar(0));
        return hasKey(parse)
                ? Expr.of(
                        Matching.EXTRACT_OR_NULL,
                        Primitive.STRING,
                        value,
                        valueOfKey(parse).table())
                : value;
    }

    private static boolean hasKey(Invoke parse) {
        return parse.arguments().size() == 3;
    }

    /** Spark puts the key into a regular expression without quoting it. */
    private static RegexProgram valueOfKey(Invoke parse) {
        return RegexProgram.of("(&|^)" + Literals.textOf(parse.arguments().apply(2)) + "=([^&]*)", 2);
    }

    private static Term decoded(StaticInvoke decode, Call call) {
        boolean failsOnError =
                Literals.valueOf(decode.arguments().apply(1), Boolean.class).orElseThrow();
        return call.applyTo(UrlCoding.DECODE, Call.ansiIf(failsOnError), call.scalar(0));
    }
}
