package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Conditional;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.ErrorMode;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.WgslFunction;
import dev.sparkwebgpu.kernels.expr.function.Digest;
import dev.sparkwebgpu.kernels.expr.function.Encoding;
import dev.sparkwebgpu.kernels.expr.function.Strings;
import java.util.List;
import java.util.OptionalInt;
import org.apache.spark.sql.catalyst.expressions.Bin;
import org.apache.spark.sql.catalyst.expressions.Conv;
import org.apache.spark.sql.catalyst.expressions.Crc32;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Hex;
import org.apache.spark.sql.catalyst.expressions.Md5;
import org.apache.spark.sql.catalyst.expressions.Sha1;
import org.apache.spark.sql.catalyst.expressions.Sha2;
import org.apache.spark.sql.catalyst.expressions.UnBase64;
import org.apache.spark.sql.catalyst.expressions.Unhex;
import org.apache.spark.sql.catalyst.expressions.objects.Invoke;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.unsafe.types.UTF8String;

/** Encodings of bytes as text, and digests. */
final class EncodingRules {
    private static final int LONGEST_SHA256 = 256;
    private static final String IS_VALID = "isValid";
    private static final String MAKE_VALID = "makeValid";

    static final List<FunctionRule<?>> ALL = List.of(
            FunctionRule.of(
                    Hex.class,
                    "`hex`",
                    (hex, call) -> call.apply(
                            call.scalar(0).type() == Primitive.LONG ? Encoding.HEX_OF_NUMBER : Encoding.HEX_OF_BYTES)),
            FunctionRule.of(
                    Unhex.class,
                    "`unhex`, `to_binary`, `try_to_binary`",
                    (unhex, call) -> call.apply(Encoding.FROM_HEX, Call.ansiIf(unhex.failOnError()))),
            FunctionRule.plain(Bin.class, "`bin`", Encoding.BINARY_OF_NUMBER),
            FunctionRule.of(Conv.class, "`conv`", EncodingRules::changeRadix),
            FunctionRule.ofStatic("Base64", "encode", "`base64`", (encode, call) -> call.apply(Encoding.TO_BASE64)),
            // Both forms fail on bad input, whatever the ANSI setting is.
            FunctionRule.of(
                    UnBase64.class,
                    "`unbase64`",
                    (decode, call) -> call.apply(
                            decode.failOnError() ? Encoding.FROM_STRICT_BASE64 : Encoding.FROM_BASE64, ErrorMode.ANSI)),
            charsetRule(Forms.ENCODE, "encode", Strings.EXPECT_UTF8),
            charsetRule(Forms.DECODE, "decode", Strings.EXPECT_UTF8.mayFail()),
            FunctionRule.of(
                            Invoke.class,
                            "`is_valid_utf8`, `make_valid_utf8`",
                            (method, call) -> method.functionName().equals(IS_VALID)
                                    ? call.apply(Strings.IS_UTF8)
                                    : sameBytesIf(Strings.EXPECT_UTF8, call))
                    .onlyIf(EncodingRules::validatesString, "it calls another method"),
            FunctionRule.ofStatic(
                    "ExpressionImplUtils",
                    "validateUTF8String",
                    "`validate_utf8`",
                    (validate, call) -> sameBytesIf(Strings.EXPECT_UTF8.mayFail(), call)),
            FunctionRule.ofStatic(
                    "ExpressionImplUtils",
                    "tryValidateUTF8String",
                    "`try_validate_utf8`",
                    (validate, call) -> sameBytesIf(Strings.IS_UTF8, call)),
            FunctionRule.plain(Md5.class, "`md5`", Digest.MD5),
            FunctionRule.plain(Sha1.class, "`sha1`", Digest.SHA1),
            FunctionRule.of(Sha2.class, "`sha2`", (digest, call) -> sha2(call)),
            FunctionRule.plain(Crc32.class, "`crc32`", Digest.CRC32));

    private EncodingRules() {}

    private static Term changeRadix(Conv conv, Call call) {
        Expr digits = Expr.of(Strings.TRIM, Primitive.STRING, call.scalar(0));
        return Terms.onlyIf(
                Expr.test(Encoding.CAN_CHANGE_RADIX, digits, call.scalar(1), call.scalar(2)),
                call.applyTo(
                        Encoding.CHANGE_RADIX,
                        Call.ansiIf(conv.ansiEnabled()),
                        digits,
                        call.scalar(1),
                        call.scalar(2)));
    }

    private static FunctionRule<Expression> charsetRule(Form form, String name, WgslFunction check) {
        return FunctionRule.of(form, "`" + name + "`", (coding, call) -> sameBytesIf(check, call))
                .onlyIf(
                        coding -> Literals.valueOf(form.argument(coding, 1), UTF8String.class)
                                .filter(charset -> charset.toString().equalsIgnoreCase("UTF-8"))
                                .isPresent(),
                        "the character set is not the literal UTF-8");
    }

    private static boolean validatesString(Invoke method) {
        return method.targetObject().dataType() instanceof StringType
                && List.of(IS_VALID, MAKE_VALID).contains(method.functionName());
    }

    private static Term sameBytesIf(WgslFunction test, Call call) {
        return Terms.onlyIf(Expr.test(test, call.scalar(0)), call.retyped(call.scalar(0)));
    }

    private static Expr sha2(Call call) {
        OptionalInt bits = Constant.intValue(call.scalar(1));
        if (bits.isPresent()) {
            return call.apply(bits.getAsInt() > LONGEST_SHA256 ? Digest.SHA512 : Digest.SHA256);
        }
        return call.applyTo(
                Conditional.COALESCE, ErrorMode.LEGACY, call.apply(Digest.SHA256), call.apply(Digest.SHA512));
    }
}
