package dev.sparkwebgpu.build;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.sparkwebgpu.WebGpu;
import dev.sparkwebgpu.bridge.BatchLoop;
import dev.sparkwebgpu.functions.Argument;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.planner.operator.OperatorRules;
import dev.sparkwebgpu.runtime.task.Operator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Checks the rules of docs/architecture.md about what may import what. */
class ArchitectureTest {
    /** The packages of each module. A module may use only those before it. */
    private static final List<List<String>> MODULES = List.of(
            List.of("dev.sparkwebgpu.kernels.."),
            List.of("dev.sparkwebgpu.bridge.."),
            List.of("dev.sparkwebgpu.runtime.."),
            List.of("dev.sparkwebgpu.functions.."),
            List.of("dev.sparkwebgpu.planner.."),
            List.of("dev.sparkwebgpu", "dev.sparkwebgpu.cli..", "dev.sparkwebgpu.start.."));

    private static JavaClasses product;

    @BeforeAll
    static void readClasses() {
        // One class of each module leads to its jar or folder, which holds no tests.
        product = new ClassFileImporter()
                .importUrls(Stream.of(
                                GpuDevice.class,
                                BatchLoop.class,
                                Operator.class,
                                Argument.class,
                                OperatorRules.class,
                                WebGpu.class)
                        .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
                        .distinct()
                        .toList());
    }

    @AfterAll
    static void freeClasses() {
        product = null;
    }

    private static String[] packagesOf(int fromModule, int toModule) {
        return MODULES.subList(fromModule, toModule).stream()
                .flatMap(List::stream)
                .toArray(String[]::new);
    }

    @Test
    void everyClassBelongsToAModule() {
        classes()
                .that()
                .resideInAPackage("dev.sparkwebgpu..")
                .should()
                .resideInAnyPackage(packagesOf(0, MODULES.size()))
                .check(product);
    }

    @Test
    void aModuleUsesOnlyTheModulesBeforeIt() {
        for (int next = 1; next < MODULES.size(); next++) {
            noClasses()
                    .that()
                    .resideInAnyPackage(packagesOf(next - 1, next))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(packagesOf(next, MODULES.size()))
                    .check(product);
        }
    }

    @Test
    void packagesFormNoCycles() {
        slices().matching("dev.(**)").should().beFreeOfCycles().check(product);
    }

    @Test
    void kernelsNeedNothingFromSparksClassPath() {
        classes()
                .that()
                .resideInAnyPackage(packagesOf(0, 1))
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        "dev.sparkwebgpu.kernels..",
                        "java..",
                        "com.sun.management..",
                        "com.sun.jna..",
                        "org.jspecify..")
                .check(product);
    }

    @Test
    void onlyTheNativeBindingUsesJna() {
        noClasses()
                .that()
                .resideInAPackage("dev.sparkwebgpu..")
                .and()
                .resideOutsideOfPackage("dev.sparkwebgpu.kernels.wgpu.jna")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("com.sun.jna..")
                .check(product);
    }

    @Test
    void theArrowBridgeDoesNotUseSpark() {
        noClasses()
                .that()
                .resideInAnyPackage(packagesOf(1, 2))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.apache.spark..", "scala..")
                .check(product);
    }
}
