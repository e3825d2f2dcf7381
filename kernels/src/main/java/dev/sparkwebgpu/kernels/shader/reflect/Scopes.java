package dev.sparkwebgpu.kernels.shader.reflect;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Tracks local names while a declaration is parsed, to tell which names in it refer to the module's scope. */
final class Scopes {
    private final Set<String> visible = new HashSet<>();

    /** In order of declaration. A local that hides another local changes nothing, and is left out. */
    private final List<String> locals = new ArrayList<>();

    private Set<String> references = new LinkedHashSet<>();

    /** Returns the mark to pass to {@link #close}. */
    int open() {
        return locals.size();
    }

    void close(int mark) {
        while (locals.size() > mark) {
            visible.remove(locals.remove(locals.size() - 1));
        }
    }

    void declare(String name) {
        if (visible.add(name)) {
            locals.add(name);
        }
    }

    void useValue(String name) {
        if (!visible.contains(name)) {
            references.add(name);
        }
    }

    /** The compiler looks up types and functions at module scope even where a local has their name. */
    void useTypeOrFunction(String name) {
        references.add(name);
    }

    /** Returns the references since the last call. */
    Set<String> takeReferences() {
        Set<String> taken = references;
        references = new LinkedHashSet<>();
        return taken;
    }
}
