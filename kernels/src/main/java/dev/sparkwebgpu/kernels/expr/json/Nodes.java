package dev.sparkwebgpu.kernels.expr.json;

import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.expr.Outcome;
import dev.sparkwebgpu.kernels.expr.StrictOperation;
import dev.sparkwebgpu.kernels.expr.Value;
import dev.sparkwebgpu.kernels.expr.WgslFunction;
import dev.sparkwebgpu.kernels.expr.function.FloatText;
import java.util.List;

/**
 * Operations on the index of a document, which library/json.wgsl describes. A node is an int that means something only
 * in the invocation that scanned the document. It is null only if the document is, and it raises no doubt itself.
 */
enum Nodes implements StrictOperation {
    /** The root of a document. */
    SCAN,
    /** The same root, after which {@link #TEXT} and {@link #MATCHES} may be asked of its parts. */
    RESPELL,
    /** The characters of a string, or the JSON of any other value. */
    TEXT,
    /** The operands are an array, a path to follow from each element, and whether an index led to the array. */
    MATCHES,
    /** A number as the document spells it. */
    NUMBER,
    /** The name of an object's member. */
    KEY;

    static final WgslFunction FOLLOW =
            WgslFunction.of("i32(json_follow(u32($0), $1.p0))").withCodeSize(10);

    /** An element that is null is absent. */
    static final WgslFunction ELEMENT = WgslFunction.of("i32(json_unless_null(json_element(u32($0), u32($1))))")
            .withCodeSize(5);

    static final WgslFunction SIZE = sizeOf("JSON_ARRAY");
    static final WgslFunction MEMBER_COUNT = sizeOf("JSON_OBJECT");
    static final WgslFunction FIRST_MEMBER = WgslFunction.of("$0 + i32(JSON_NODE_WORDS)");
    static final WgslFunction NEXT_MEMBER = WgslFunction.of("i32(json_after(u32($0)))");

    static final String IS_ABSENT = "u32($0) == JSON_ABSENT";

    private static final int USUAL_INDEX_BYTES = 192;
    private static final int USUAL_TEXT_BYTES = 32;

    private static WgslFunction sizeOf(String kind) {
        return WgslFunction.of("i32(json_size(u32($0)))")
                .invalidIf("json_value(u32($0)).kind != " + kind)
                .doubtIf(Flag.UNUSUAL_DOCUMENT, "u32($0) == JSON_UNUSUAL")
                .withCodeSize(5);
    }

    @Override
    public int pieces(List<Expr> arguments) {
        return 1;
    }

    @Override
    public int heapBytes(List<Expr> arguments) {
        return switch (this) {
            case SCAN -> USUAL_INDEX_BYTES;
            case RESPELL, MATCHES -> USUAL_TEXT_BYTES;
            case TEXT, NUMBER, KEY -> 0;
        };
    }

    /**
     * A kernel has the code for the whole document once, but its size is counted at each use. So a scan counts only a
     * share, or paths that could share a scan would be spread over kernels that each scan again.
     */
    @Override
    public int codeSize() {
        return switch (this) {
            case SCAN, RESPELL, TEXT, NUMBER, KEY -> 2;
            case MATCHES -> 40;
        };
    }

    @Override
    public Outcome apply(Emitter emitter, ScalarType type, List<Value> operands) {
        Value first = operands.get(0);
        return switch (this) {
            case SCAN -> Outcome.of(emitter.let("i32(json_scan($0))", first));
            case RESPELL ->
                Outcome.of(emitter.let("i32(json_respell(u32($0), $1))", first, FloatText.JAVA_WRITES_SHORTEST));
            case TEXT ->
                Outcome.of(emitter.let("json_text(json_value(u32($0)))", first))
                        .invalidIf(emitter.let(IS_ABSENT, first))
                        .doubtIf(Flag.UNUSUAL_DOCUMENT, emitter.let("!json_is_certain(json_value(u32($0)))", first));
            case MATCHES -> {
                String matches = emitter.let(
                        "json_matches(u32($0), $1, $2)", first, operands.get(1).code(), operands.get(2));
                yield Outcome.of(emitter.let("$0.piece", matches))
                        .invalidIf(emitter.let("$0.count == 0u", matches))
                        .doubtIf(Flag.UNUSUAL_DOCUMENT, emitter.let("!$0.certain", matches));
            }
            case KEY -> Outcome.of(emitter.let("json_value(u32($0)).key", first));
            case NUMBER ->
                Outcome.of(emitter.let("json_value(u32($0)).text", first)).invalidIf(emitter.let(IS_ABSENT, first));
        };
    }
}
