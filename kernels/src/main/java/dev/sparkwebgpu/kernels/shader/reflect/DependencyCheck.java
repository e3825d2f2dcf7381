package dev.sparkwebgpu.kernels.shader.reflect;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Refuses cycles and long chains among declarations, so that later steps may recurse along references. */
final class DependencyCheck {
    private final ModuleScope module;
    private final Map<String, Integer> chainLengths = new HashMap<>();
    private final List<String> path = new ArrayList<>();

    private DependencyCheck(ModuleScope module) {
        this.module = module;
    }

    static void run(ModuleScope module) {
        DependencyCheck check = new DependencyCheck(module);
        for (Declaration declaration : module.declarations()) {
            check.visit(declaration, declaration);
        }
    }

    /** Returns the longest chain from a declaration: of functions if it is one, or else of definitions. */
    private int visit(Declaration declaration, Declaration root) {
        Integer known = chainLengths.get(declaration.name());
        checkLength(root, path.size() + (known == null ? 1 : known));
        if (known != null) {
            return known;
        }
        path.add(declaration.name());
        int longest = 0;
        for (Declaration dependency : module.dependencies(declaration)) {
            if (dependency.isFunction() == declaration.isFunction()) {
                checkNotOnPath(dependency);
                longest = Math.max(longest, visit(dependency, root));
            } else if (dependency.isFunction()) {
                throw new WgslException(
                        declaration.line(),
                        "'" + declaration.name() + "' is not constant: it uses the function '" + dependency.name()
                                + "'");
            }
        }
        path.remove(path.size() - 1);
        chainLengths.put(declaration.name(), longest + 1);
        return longest + 1;
    }

    private void checkNotOnPath(Declaration declaration) {
        int first = path.indexOf(declaration.name());
        if (first >= 0) {
            String cycle = String.join(" -> ", path.subList(first, path.size())) + " -> " + declaration.name();
            String fault = declaration.isFunction() ? "calls itself" : "is defined by itself";
            throw new WgslException(declaration.line(), "'" + declaration.name() + "' " + fault + ": " + cycle);
        }
    }

    private static void checkLength(Declaration root, int length) {
        int limit = root.isFunction() ? WgslReflection.MAX_CALL_DEPTH : WgslReflection.MAX_DEFINITION_DEPTH;
        if (length > limit) {
            String links = root.isFunction() ? " functions that call one another" : " definitions";
            throw new WgslException(root.line(), "'" + root.name() + "' starts a chain of more than " + limit + links);
        }
    }
}
