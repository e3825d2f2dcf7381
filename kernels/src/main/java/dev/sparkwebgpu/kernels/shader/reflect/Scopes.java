package dev.sparkwebgpu.kernels.shader.reflect;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Tracks local names while a declaration is parsed, to tell which names in it refer to the module's scope.
 *
 * <p>A local constant can size a variable, so it is moved to the module's scope, under a name no source can spell.
 */
final class Scopes {
    private record Local(
            String name, @Nullable Local hidden, @Nullable String moduleName) {}

    private final Map<String, Local> visible = new HashMap<>();
    private final List<Local> locals = new ArrayList<>();
    private final List<Declaration> localConstants = new ArrayList<>();
    private Map<String, Integer> references = new LinkedHashMap<>();

    /** Returns the mark to pass to {@link #close}. */
    int open() {
        return locals.size();
    }

    void close(int mark) {
        while (locals.size() > mark) {
            Local local = locals.remove(locals.size() - 1);
            visible.compute(local.name(), (name, current) -> local.hidden());
        }
    }

    void declare(String name) {
        declare(name, null);
    }

    /** Parses the rest of a local constant, whose references are its own and not the function's. */
    void declareConstant(String name, int line, Supplier<Declaration.Value> parser) {
        Map<String, Integer> enclosing = takeReferences();
        Declaration.Value value = parser.get();
        String moduleName = name + "#" + (localConstants.size() + 1);
        localConstants.add(new Declaration(moduleName, line, Attributes.NONE, value, references));
        references = enclosing;
        declare(name, moduleName);
    }

    private void declare(String name, @Nullable String moduleName) {
        Local local = new Local(name, visible.get(name), moduleName);
        visible.put(name, local);
        locals.add(local);
    }

    /** Returns the name under which the module's scope has the value, if it has it. */
    String useValue(String name) {
        Local local = visible.get(name);
        if (local == null) {
            return reference(name);
        }
        return local.moduleName() == null ? name : reference(local.moduleName());
    }

    /** The compiler looks up types and functions at module scope even where a local has their name. */
    void useTypeOrFunction(String name) {
        reference(name);
    }

    private String reference(String moduleName) {
        references.merge(moduleName, 1, Integer::sum);
        return moduleName;
    }

    /** Returns the references since the last call. */
    Map<String, Integer> takeReferences() {
        Map<String, Integer> taken = references;
        references = new LinkedHashMap<>();
        return taken;
    }

    List<Declaration> localConstants() {
        return localConstants;
    }
}
