package dev.sparkwebgpu.kernels.expr.json;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Conditional;
import dev.sparkwebgpu.kernels.expr.ErrorMode;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Operation;
import dev.sparkwebgpu.kernels.expr.Requirement;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.function.Conversion;
import dev.sparkwebgpu.kernels.expr.function.Formatting;
import dev.sparkwebgpu.kernels.expr.function.Texts;
import dev.sparkwebgpu.kernels.expr.function.TimeFormatting;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/**
 * Builds the JSON of a term.
 *
 * @param keepsNullFields whether a field that is null is written, as an element that is null always is
 * @param zone the time zone in which an instant is written
 * @param instantPattern one that {@link TimeFormatting} can follow, as {@code readingPattern} is
 */
public record JsonWriter(boolean keepsNullFields, ZoneId zone, String instantPattern, String readingPattern) {
    private static final String SHORT_ESCAPES = "\"\\\b\t\n\f\r";
    private static final String ESCAPE_LETTERS = "\"\\btnfr";

    /** The result has one piece, and is null where the term is. */
    public Expr write(Term term, JsonSchema schema) {
        return switch (schema.kind()) {
            case STRUCT -> object((Term.StructTerm) term, schema);
            case ARRAY ->
                ArrayText.of(
                        term.witness(),
                        index -> orNull(write(
                                Requirement.assumed(
                                        ((Term.ListTerm) term).element().apply(index)),
                                schema.children().get(0))));
            case BOOLEAN ->
                (Expr) Terms.onlyIf(
                        Terms.isPresent(term), Terms.ifElse((Expr) term, Texts.of("true"), Texts.of("false")));
            case INTEGER, DECIMAL -> text(Formatting.JAVA_NUMBER, (Expr) term);
            case FLOAT, DOUBLE -> text(Encoding.FLOATING_POINT, (Expr) term);
            case STRING -> text(Encoding.STRING, (Expr) term);
            case DATE -> text(Encoding.STRING, text(Formatting.DATE, (Expr) term));
            case TIMESTAMP -> time(instantPattern, zone, (Expr) term);
            case TIMESTAMP_NTZ ->
                time(readingPattern, ZoneOffset.UTC, Conversion.retyped((Expr) term, Primitive.TIMESTAMP));
        };
    }

    private Expr object(Term.StructTerm struct, JsonSchema schema) {
        List<Expr> operands = new ArrayList<>(List.of(struct.witness()));
        for (int field = 0; field < schema.names().size(); field++) {
            Expr value = write(struct.fields().get(field), schema.children().get(field));
            operands.add(Texts.of(key(schema.names().get(field))));
            operands.add(keepsNullFields ? orNull(value) : value);
        }
        return new Expr(ObjectText.OF_MEMBERS, Primitive.STRING, ErrorMode.LEGACY, operands);
    }

    private static Expr time(String pattern, ZoneId zone, Expr instant) {
        return TimeFormatting.by('"' + pattern + '"', zone).orElseThrow().apply(instant);
    }

    private static String key(String name) {
        StringBuilder key = new StringBuilder("\"");
        name.codePoints().forEach(code -> {
            int escape = SHORT_ESCAPES.indexOf(code);
            if (escape >= 0) {
                key.append('\\').append(ESCAPE_LETTERS.charAt(escape));
            } else if (code < ' ') {
                key.append("\\u").append(HexFormat.of().withUpperCase().toHexDigits((char) code));
            } else {
                key.appendCodePoint(code);
            }
        });
        return key + "\":";
    }

    private static Expr orNull(Expr json) {
        return Expr.of(Conditional.COALESCE, Primitive.STRING, json, Texts.of("null"));
    }

    private static Expr text(Operation operation, Expr operand) {
        return Expr.of(operation, Primitive.STRING, operand);
    }
}
