package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.ErrorMode;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.function.UrlCoding;
import dev.sparkwebgpu.kernels.expr.function.UrlPart;
import dev.sparkwebgpu.kernels.expr.regex.Matching;
import dev.sparkwebgpu.kernels.expr.regex.RegexProgram;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.objects.StaticInvoke;

/** Functions of URLs. */
final class UrlRules {
    static final List<FunctionRule<?>> ALL = List.of(
            FunctionRule.of(Forms.PARSE_URL, "`parse_url`, `try_parse_url`", UrlRules::parsed)
                    .onlyIf(
                            parse -> Forms.PARSE_URL.arguments().apply(parse).stream()
                                    .skip(1)
                                    .allMatch(Literals::isLiteral),
                            "the part or the key is not a literal")
                    .onlyIf(
                            parse -> !hasKey(parse)
                                    || valueOfKey(parse).refusal().isEmpty(),
                            "the key is not a supported regular expression"),
            FunctionRule.ofStatic("UrlCodec", "decode", "`url_decode`, `try_url_decode`", UrlRules::decoded),
            FunctionRule.ofStatic(
                    "UrlCodec",
                    "encode",
                    "`url_encode`",
                    (encode, call) -> call.applyTo(UrlCoding.ENCODE, ErrorMode.LEGACY, call.scalar(0))));

    private UrlRules() {}

    private static Term parsed(Expression parse, Call call) {
        String name = Literals.textOf(Forms.PARSE_URL.argument(parse, 1));
        UrlPart part = Arrays.stream(UrlPart.values())
                .filter(known -> known.name().equals(name))
                .findFirst()
                .orElse(UrlPart.NONE);
        if (hasKey(parse) && part != UrlPart.QUERY) {
            return Terms.after(call.operands(), Constant.of(Primitive.STRING, null));
        }
        Expr value = call.applyTo(part, Call.ansiIf(Forms.parseUrlFails(parse)), call.scalar(0));
        return hasKey(parse)
                ? Expr.of(
                        Matching.EXTRACT_OR_NULL,
                        Primitive.STRING,
                        value,
                        valueOfKey(parse).table())
                : value;
    }

    private static boolean hasKey(Expression parse) {
        return Forms.PARSE_URL.arguments().apply(parse).size() == 3;
    }

    /** Spark puts the key into a regular expression without quoting it. */
    private static RegexProgram valueOfKey(Expression parse) {
        return RegexProgram.of("(&|^)" + Literals.textOf(Forms.PARSE_URL.argument(parse, 2)) + "=([^&]*)", 2);
    }

    private static Term decoded(StaticInvoke decode, Call call) {
        return call.applyTo(UrlCoding.DECODE, Call.ansiIf(Forms.urlDecodeFails(decode)), call.scalar(0));
    }
}
