package dev.sparkwebgpu.kernels.shader.reflect;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A module's declarations, and which of them refer to which. */
final class ModuleScope {
    private final Map<String, Declaration> byName = new LinkedHashMap<>();

    ModuleScope(List<Declaration> declarations) {
        for (Declaration declaration : declarations) {
            Declaration earlier = byName.putIfAbsent(declaration.name(), declaration);
            if (earlier != null) {
                throw new WgslException(
                        declaration.line(),
                        "'" + declaration.name() + "' is already declared on line " + earlier.line());
            }
        }
    }

    /** In source order. */
    Collection<Declaration> declarations() {
        return byName.values();
    }

    @Nullable
    Declaration find(String name) {
        return byName.get(name);
    }

    /** What the declaration refers to directly. */
    List<Declaration> dependencies(Declaration declaration) {
        List<Declaration> found = new ArrayList<>();
        for (String name : declaration.references().keySet()) {
            Declaration dependency = byName.get(name);
            if (dependency != null) {
                found.add(dependency);
            }
        }
        return found;
    }

    /** The declaration and all that it refers to, directly or not. */
    List<Declaration> reachableFrom(Declaration root) {
        List<Declaration> reached = new ArrayList<>(List.of(root));
        Set<String> seen = new HashSet<>(Set.of(root.name()));
        for (int next = 0; next < reached.size(); next++) {
            for (Declaration dependency : dependencies(reached.get(next))) {
                if (seen.add(dependency.name())) {
                    reached.add(dependency);
                }
            }
        }
        return reached;
    }
}
