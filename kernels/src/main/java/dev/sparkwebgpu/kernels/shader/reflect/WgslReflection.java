package dev.sparkwebgpu.kernels.shader.reflect;

/**
 * Reads from WGSL source what must be checked before a dispatch: bindings, workgroup sizes and workgroup memory.
 *
 * <p>It also guards the shader compilers, which take the JVM down when they run out of native stack or memory. A source
 * past any of the limits here is refused. It is not a validator: it infers no types in function bodies, and leaves
 * their mistakes to the compiler.
 */
public final class WgslReflection {
    public static final int MAX_SOURCE_CHARS = 1 << 20;

    /** Blocks, brackets, template lists and prefix operators inside one another; also types inside types. */
    public static final int MAX_NESTING = 64;

    /** Operators, calls and accesses that each take the result of the last: {@code a + b + c} is 2 deep. */
    public static final int MAX_EXPRESSION_DEPTH = 256;

    /** The {@code else if} arms that lead to a statement, summed over all the chains that it is in. */
    public static final int MAX_ELSE_IF_ARMS = 256;

    /** Functions in a chain of calls, the first included. */
    public static final int MAX_CALL_DEPTH = 64;

    /** Constants, overrides, types and variables in a chain where each is defined by the next. */
    public static final int MAX_DEFINITION_DEPTH = 64;

    /** In one function. Mesa nests what follows each early return, at a quadratic cost: 1 GB for this many. */
    public static final int MAX_RETURNS = 2048;

    /** In a function with every call replaced by the callee's body, as drivers do. */
    public static final int MAX_INLINED_TOKENS = 1 << 22;

    /** For a function or private variable whose type is written out. WGSL guarantees a quarter of this. */
    public static final int MAX_VARIABLE_BYTES = 32 << 10;

    /** Each one costs a walk of the module. */
    public static final int MAX_ENTRY_POINTS = 256;

    private WgslReflection() {}

    /**
     * Reflects a module, with every {@code override} at its default.
     *
     * @throws WgslException if the source is malformed, passes a limit, or has an interface that cannot be bound
     */
    public static ShaderInterface reflect(String source) {
        checkLength(source);
        ModuleScope module = new ModuleScope(new DeclarationParser(source).parse());
        DependencyCheck.run(module);
        Definitions definitions = new Definitions(module);
        CompileCostCheck.run(module, definitions);
        return new ShaderInterface(EntryPoints.read(module, definitions), Bindings.read(module, definitions));
    }

    private static void checkLength(String source) {
        if (source.length() > MAX_SOURCE_CHARS) {
            long breaks = source.chars()
                    .limit(MAX_SOURCE_CHARS)
                    .filter(c -> c == '\n')
                    .count();
            throw new WgslException(
                    (int) breaks + 1,
                    "the source has " + source.length() + " characters, and the limit is " + MAX_SOURCE_CHARS);
        }
    }
}
