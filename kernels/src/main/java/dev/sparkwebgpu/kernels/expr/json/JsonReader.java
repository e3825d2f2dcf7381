package dev.sparkwebgpu.kernels.expr.json;

import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.ListOf;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.column.StructOf;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.expr.Logic;
import dev.sparkwebgpu.kernels.expr.Tables;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.WgslFunction;
import dev.sparkwebgpu.kernels.expr.function.Conversion;
import dev.sparkwebgpu.kernels.expr.function.Doubt;
import dev.sparkwebgpu.kernels.expr.function.FloatText;
import dev.sparkwebgpu.kernels.expr.function.Parsing;
import dev.sparkwebgpu.kernels.expr.function.WallClock;
import dev.sparkwebgpu.kernels.expr.loop.Loops;
import java.util.stream.IntStream;

/**
 * Builds the terms of a document that is read by a schema. The witness checks the whole document against the schema and
 * raises every doubt, so each field needs only to convert its own node.
 *
 * @param clock the time zone of a timestamp that has no offset
 */
public record JsonReader(WallClock clock) {
    private static final int INTEGER_CODE_SIZE = 4;
    private static final int TIME_CODE_SIZE = 30;
    private static final WgslFunction PRESENCE = WgslFunction.of("$0 != 0").invalidIf(Nodes.IS_ABSENT);
    private static final WgslFunction IS_STRING_OR_ABSENT =
            WgslFunction.of("json_value(u32($0)).kind == JSON_STRING || " + Nodes.IS_ABSENT);
    private static final WgslFunction TRUTH =
            WgslFunction.of("json_value(u32($0)).kind == JSON_TRUE").invalidIf(Nodes.IS_ABSENT);

    private static Expr rootOf(Expr document, JsonSchema schema) {
        return schema.uses(JsonSchema.Kind.STRING) ? JsonPath.respelledRoot(document) : JsonPath.root(document);
    }

    public Term read(Expr document, JsonSchema schema) {
        Expr root = rootOf(document, schema);
        WgslFunction conforming = WgslFunction.of("$0")
                .doubtIf(Flag.UNUSUAL_DOCUMENT, "!json_conforms(u32($0), $1.p0, " + schema.usedKinds() + "u)")
                .withCodeSize(10);
        Expr checked = Expr.of(conforming, Primitive.INT, root, Tables.constant(schema.words()));
        Term term = term(root, JsonPath.ROOT, schema);
        return term instanceof Term.StructTerm struct
                ? new Term.StructTerm(struct.type(), Expr.test(PRESENCE, checked), struct.fields())
                : new Term.ListTerm(
                        (ListOf) term.type(),
                        Expr.of(Nodes.SIZE, Primitive.INT, checked),
                        ((Term.ListTerm) term).element());
    }

    /**
     * Like {@link #read}, for a line of a file. Spark copies any other value that it meets for a string exactly as the file has it, so
     * that is doubted.
     */
    public Term.StructTerm readLine(Expr line, JsonSchema schema) {
        Term.StructTerm row = (Term.StructTerm) read(line, schema);
        Expr root = rootOf(line, schema);
        return new Term.StructTerm(
                row.type(),
                Doubt.unless(hasOnlyStrings(root, JsonPath.ROOT, schema), Flag.UNUSUAL_DOCUMENT, row.witness()),
                row.fields());
    }

    private static Expr hasOnlyStrings(Expr start, JsonPath path, JsonSchema schema) {
        if (!schema.uses(JsonSchema.Kind.STRING)) {
            return Constant.TRUE;
        }
        Expr node = path.from(start);
        return switch (schema.kind()) {
            case STRUCT ->
                Expr.test(
                        Logic.AND,
                        IntStream.range(0, schema.names().size())
                                .filter(field -> schema.children().get(field).uses(JsonSchema.Kind.STRING))
                                .mapToObj(field -> hasOnlyStrings(
                                        start,
                                        path.member(schema.names().get(field)),
                                        schema.children().get(field)))
                                .toArray(Expr[]::new));
            case ARRAY ->
                Expr.test(
                        Logic.IS_NULL,
                        Loops.firstIndex(
                                Expr.of(Nodes.SIZE, Primitive.INT, node),
                                index -> Expr.test(
                                        Logic.NOT,
                                        hasOnlyStrings(
                                                Expr.of(Nodes.ELEMENT, Primitive.INT, node, index),
                                                JsonPath.ROOT,
                                                schema.children().get(0)))));
            default -> Expr.test(IS_STRING_OR_ABSENT, node);
        };
    }

    private Term term(Expr start, JsonPath path, JsonSchema schema) {
        Expr node = path.from(start);
        return switch (schema.kind()) {
            case STRUCT ->
                new Term.StructTerm(
                        (StructOf) schema.type(),
                        Expr.test(PRESENCE, node),
                        IntStream.range(0, schema.names().size())
                                .mapToObj(field -> term(
                                        start,
                                        path.member(schema.names().get(field)),
                                        schema.children().get(field)))
                                .toList());
            case ARRAY ->
                new Term.ListTerm(
                        (ListOf) schema.type(),
                        Expr.of(Nodes.SIZE, Primitive.INT, node),
                        index -> term(
                                Expr.of(Nodes.ELEMENT, Primitive.INT, node, index),
                                JsonPath.ROOT,
                                schema.children().get(0)));
            case BOOLEAN -> Expr.test(TRUTH, node);
            case INTEGER -> converted("json_integer(u32($0))", INTEGER_CODE_SIZE, schema.type(), node);
            case FLOAT, DOUBLE ->
                converted(
                        "json_floating_bits(u32($0), " + (schema.type() == Primitive.DOUBLE) + ")",
                        FloatText.PARSE.codeSize(),
                        schema.type(),
                        node);
            case DECIMAL ->
                Expr.of(Parsing.DECIMAL, (ScalarType) schema.type(), Expr.of(Nodes.NUMBER, Primitive.STRING, node));
            case STRING -> Expr.of(Nodes.TEXT, Primitive.STRING, node);
            case DATE -> time("json_time(u32($0)).days", Primitive.DATE, node);
            case TIMESTAMP_NTZ -> reading(node);
            case TIMESTAMP ->
                Terms.ifElse(
                        time("json_time(u32($0)).has_offset", Primitive.BOOLEAN, node),
                        Conversion.retyped(reading(node), Primitive.TIMESTAMP),
                        clock.instant(reading(node)));
        };
    }

    /** With an offset, this is the reading in UTC. */
    private static Expr reading(Expr node) {
        return time("json_micros(json_time(u32($0)))", Primitive.TIMESTAMP_NTZ, node);
    }

    private static Expr time(String value, Primitive type, Expr node) {
        return converted(value, TIME_CODE_SIZE, type, node);
    }

    private static Expr converted(String value, int codeSize, ColumnType type, Expr node) {
        ScalarType scalar = (ScalarType) type;
        WgslFunction conversion = WgslFunction.of(scalar.register().wgsl() + "(" + value + ")");
        return Expr.of(conversion.invalidIf(Nodes.IS_ABSENT).withCodeSize(codeSize), scalar, node);
    }
}
