package dev.sparkwebgpu.kernels.shader.reflect;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Makes a kernel clear its workgroup variables before its first statement. WGSL promises that they start as zeros, but
 * wgpu-native switches that off, so they would hold the data of whichever query ran before.
 */
public final class WorkgroupZeroing {
    private final ModuleScope module;
    private final Definitions definitions;
    private final String prefix;
    private final StringBuilder loops = new StringBuilder();
    private final Set<String> builtIns = new TreeSet<>(List.of("workgroupBarrier", "u32"));

    private WorkgroupZeroing(String source) {
        module = new ModuleScope(new DeclarationParser(source).parse());
        definitions = new Definitions(module);
        int number = 0;
        while (source.contains("zero" + number + "_")) {
            number = 10 * number + 1;
        }
        prefix = "zero" + number + "_";
    }

    /**
     * Returns the source with the clearing added. No line moves, so the compiler's messages still fit the original.
     * The entry point must have passed the device's limits, which bound the size of the added code.
     */
    public static String addTo(String source, EntryPoint entryPoint) {
        return entryPoint.workgroupMemoryBytes() == 0
                ? source
                : new WorkgroupZeroing(source).rewrite(source, entryPoint);
    }

    private String rewrite(String source, EntryPoint entryPoint) {
        Declaration main = requireNonNull(module.find(entryPoint.name()));
        for (Declaration used : module.reachableFrom(main)) {
            if (used.body() instanceof Declaration.Variable variable
                    && variable.addressSpace().equals("workgroup")) {
                clear(
                        used.name(),
                        definitions.variableType(used, variable),
                        1,
                        entryPoint.workgroupSize().invocations());
            }
        }
        builtIns.forEach(this::requireNotHidden);
        Declaration.Function function = (Declaration.Function) main.body();
        Optional<String> ownIndex = invocationIndexAmong(function.parameters());
        return new StringBuilder(source)
                .insert(
                        function.block().statementsAt(),
                        " %sall(%s); ".formatted(prefix, ownIndex.orElse(prefix + "index")))
                .insert(
                        function.parametersAt(),
                        ownIndex.isPresent() ? "" : "@builtin(local_invocation_index) " + prefix + "index: u32, ")
                .append("\nfn %1$sall(%1$sfirst: u32) {\n%2$s    workgroupBarrier();\n}\n".formatted(prefix, loops))
                .toString();
    }

    /** Adds a loop for each scalar, vector or matrix within a place. Arrays around the place repeat it {@code count} times. */
    private void clear(String place, WgslType type, long count, long invocations) {
        if (type instanceof WgslType.FixedArray array) {
            clear(
                    "%s[%sat / %su %% %su]".formatted(place, prefix, count, array.length()),
                    array.element(),
                    count * array.length(),
                    invocations);
        } else if (type instanceof WgslType.Struct struct) {
            struct.members().forEach(member -> clear(place + "." + member.name(), member.type(), count, invocations));
        } else {
            String zero = (type instanceof WgslType.Atomic atomic ? atomic.element() : type) + "()";
            builtIns.addAll(List.of(zero.split("\\W+")));
            builtIns.add("atomicStore");
            loops.append("    for (var %1$sat = %1$sfirst; %1$sat < %2$su; %1$sat += %3$su) { %4$s; }\n"
                    .formatted(
                            prefix,
                            count,
                            invocations,
                            type instanceof WgslType.Atomic
                                    ? "atomicStore(&" + place + ", " + zero + ")"
                                    : place + " = " + zero));
        }
    }

    private void requireNotHidden(String builtIn) {
        Declaration own = module.find(builtIn);
        if (own != null) {
            throw new WgslException(
                    own.line(), "'" + builtIn + "' is needed to clear workgroup memory, so it cannot be redefined");
        }
    }

    /** An entry point may name a built-in value only once, as a parameter or as a member of one. */
    private Optional<String> invocationIndexAmong(List<Declaration.Member> members) {
        for (Declaration.Member member : members) {
            if (member.attributes().find(AttributeParser.INVOCATION_INDEX) != null) {
                return Optional.of(member.name());
            }
            Optional<String> inner = invocationIndexAmong(membersOf(member.type()));
            if (inner.isPresent()) {
                return Optional.of(member.name() + "." + inner.get());
            }
        }
        return Optional.empty();
    }

    private List<Declaration.Member> membersOf(Expression.Name type) {
        Declaration declared = module.find(type.name());
        if (declared != null && declared.body() instanceof Declaration.Alias alias) {
            return membersOf(alias.type());
        }
        return declared != null && declared.body() instanceof Declaration.Struct struct ? struct.members() : List.of();
    }
}
