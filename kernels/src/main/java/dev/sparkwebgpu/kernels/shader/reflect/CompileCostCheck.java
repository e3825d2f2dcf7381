package dev.sparkwebgpu.kernels.shader.reflect;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Refuses short sources that grow in the driver's compiler until the process runs out of memory. */
final class CompileCostCheck {
    private final ModuleScope module;
    private final Definitions definitions;
    private final Map<String, Long> inlinedTokens = new HashMap<>();

    private CompileCostCheck(ModuleScope module, Definitions definitions) {
        this.module = module;
        this.definitions = definitions;
    }

    static void run(ModuleScope module, Definitions definitions) {
        CompileCostCheck check = new CompileCostCheck(module, definitions);
        for (Declaration declaration : module.declarations()) {
            if (declaration.body() instanceof Declaration.Function function) {
                check.inlinedTokens(declaration, function);
                function.block().variables().forEach(check::checkVariable);
            } else if (declaration.body() instanceof Declaration.Variable variable
                    && variable.addressSpace().equals("private")) {
                check.checkVariable(new Declaration.Local(
                        declaration.name(), variable.type(), variable.initializer(), declaration.line()));
            }
        }
    }

    private long inlinedTokens(Declaration declaration, Declaration.Function function) {
        Long known = inlinedTokens.get(declaration.name());
        if (known != null) {
            return known;
        }
        long tokens = function.block().tokens();
        for (Map.Entry<String, Integer> reference : declaration.references().entrySet()) {
            Declaration callee = module.find(reference.getKey());
            if (callee != null && callee.body() instanceof Declaration.Function body) {
                tokens += reference.getValue() * inlinedTokens(callee, body);
            }
        }
        if (tokens > WgslReflection.MAX_INLINED_TOKENS) {
            throw new WgslException(
                    declaration.line(),
                    "'" + declaration.name() + "' has " + tokens
                            + " tokens once its calls are inlined, and the limit is "
                            + WgslReflection.MAX_INLINED_TOKENS);
        }
        inlinedTokens.put(declaration.name(), tokens);
        return tokens;
    }

    private void checkVariable(Declaration.Local variable) {
        Expression.Name written = variable.type() != null ? variable.type() : constructedType(variable.initializer());
        long bytes = written == null ? 0 : definitions.type(written).size();
        if (bytes > WgslReflection.MAX_VARIABLE_BYTES) {
            throw new WgslException(
                    variable.line(),
                    "'" + variable.name() + "' takes " + bytes + " bytes in each invocation, and the limit is "
                            + WgslReflection.MAX_VARIABLE_BYTES + "; use a storage buffer");
        }
    }

    /** The array or struct type that an initializer spells out, if it does. */
    private Expression.@Nullable Name constructedType(@Nullable Expression initializer) {
        if (!(initializer instanceof Expression.Call call)) {
            return null;
        }
        Expression.Name callee = call.callee();
        Declaration declared = module.find(callee.name());
        boolean isType = declared != null
                ? !declared.isFunction()
                : callee.name().equals("array") && !callee.templateArguments().isEmpty();
        return isType ? callee : null;
    }
}
