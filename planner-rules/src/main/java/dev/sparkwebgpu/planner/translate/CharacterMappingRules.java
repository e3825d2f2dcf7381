package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.ErrorMode;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.function.CharacterMapping;
import dev.sparkwebgpu.kernels.expr.function.CharacterTable;
import dev.sparkwebgpu.runtime.spark.ExpressionApi;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InitCap;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Lower;
import org.apache.spark.sql.catalyst.expressions.Mask;
import org.apache.spark.sql.catalyst.expressions.StringTranslate;
import org.apache.spark.sql.catalyst.expressions.Upper;
import org.apache.spark.unsafe.types.UTF8String;

/** Functions that replace each character of a string by a table. */
final class CharacterMappingRules {
    static final List<FunctionRule<?>> ALL = List.of(
            FunctionRule.of(
                    Upper.class,
                    "`upper`",
                    (upper, call) -> call.applyTo(
                            CharacterMapping.UPPER,
                            ErrorMode.LEGACY,
                            call.scalar(0),
                            CaseTable.of(CaseTable.Kind.UPPER))),
            FunctionRule.of(
                    Lower.class,
                    "`lower`",
                    (lower, call) -> call.applyTo(
                            CharacterMapping.LOWER,
                            ErrorMode.LEGACY,
                            call.scalar(0),
                            CaseTable.of(CaseTable.Kind.LOWER))),
            FunctionRule.of(
                    InitCap.class,
                    "`initcap`",
                    (initCap, call) -> call.applyTo(
                            CharacterMapping.BY_WORD,
                            ErrorMode.LEGACY,
                            call.scalar(0),
                            CaseTable.of(CaseTable.Kind.START_OF_WORD),
                            CaseTable.of(CaseTable.Kind.REST_OF_WORD))),
            FunctionRule.of(
                            StringTranslate.class,
                            "`translate`",
                            (translate, call) -> call.applyTo(
                                    CharacterMapping.TRANSLATE, ErrorMode.LEGACY, call.scalar(0), tableOf(translate)))
                    .onlyIf(
                            translate -> text(translate.matchingExpr()).isPresent()
                                    && text(translate.replaceExpr()).isPresent(),
                            "the characters and their replacements are not literals"),
            FunctionRule.of(
                            Mask.class,
                            "`mask`",
                            (mask, call) -> call.applyTo(
                                    CharacterMapping.TRANSLATE, ErrorMode.LEGACY, call.scalar(0), MaskTable.of(mask)))
                    .taking(mask -> List.of(mask.input()))
                    .onlyIf(
                            mask -> Scala.list(mask.children()).stream().skip(1).allMatch(Literal.class::isInstance),
                            "a replacement is not a literal"));

    private CharacterMappingRules() {}

    private static Optional<UTF8String> text(Expression literal) {
        return Literals.valueOf(literal, UTF8String.class);
    }

    /** Spark translates each character itself, because its versions differ on a replacement by U+0000. */
    private static Expr tableOf(StringTranslate translate) {
        Map<String, String> dictionary = ExpressionApi.translations(
                text(translate.matchingExpr()).orElseThrow(),
                text(translate.replaceExpr()).orElseThrow());
        CharacterTable table = new CharacterTable();
        for (String character : dictionary.keySet()) {
            table.replace(
                    character.codePointAt(0),
                    UTF8String.fromString(character).translate(dictionary).toString());
        }
        return Constant.of(Primitive.BINARY, table.build());
    }
}
