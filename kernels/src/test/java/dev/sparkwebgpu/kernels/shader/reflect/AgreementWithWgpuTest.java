package dev.sparkwebgpu.kernels.shader.reflect;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.device.WgpuJudge;
import dev.sparkwebgpu.kernels.wgpu.Descriptors;
import dev.sparkwebgpu.kernels.wgpu.Descriptors.LayoutEntry;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * Seeded sources, with wgpu's validation as the judge: it states a size when it refuses one. For a longer search, give
 * {@code -Dsparkwebgpu.seeds=N}.
 */
class AgreementWithWgpuTest {
    private static final int SEEDS = Integer.getInteger("sparkwebgpu.seeds", 300);
    private static final Pattern WORKGROUP_SIZE = Pattern.compile("workgroup size \\[(\\d+), (\\d+), 16384]");
    private static final Pattern BINDING_SIZE = Pattern.compile("Buffer structure size (\\d+)");
    private static final Pattern TOKEN = Pattern.compile("\\w+|\\S");
    private static final List<LayoutEntry> ONE_BYTE = List.of(storageEntry(0, 1));
    private static final String TOUCH_DATA = Reflections.kernel("_ = &data;");

    private static WgpuJudge wgpu;

    @BeforeAll
    static void open() {
        wgpu = new WgpuJudge();
    }

    @AfterAll
    static void close() {
        wgpu.close();
    }

    @Test
    void workgroupSizes() {
        forMostSeeds(random -> {
            RandomConstants constants = new RandomConstants(random);
            // No device has that much depth, so wgpu always states the size.
            String kernel = Reflections.sizedKernel(constants.size(9973) + ", " + constants.size(13) + ", 16384u");
            String source = constants.declarations() + kernel;
            Matcher size =
                    WORKGROUP_SIZE.matcher(wgpu.complaint(source, List.of()).orElseThrow());
            if (!size.find() || breaksARuleThatWgpuSkips(source)) {
                return false;
            }
            assertEquals(
                    new WorkgroupSize(Integer.parseInt(size.group(1)), Integer.parseInt(size.group(2)), 16_384),
                    reflect(source).entryPoints().get(0).workgroupSize(),
                    source);
            return true;
        });
    }

    @Test
    void bindingSizes() {
        forMostSeeds(random -> {
            RandomTypes types = new RandomTypes(random);
            String source = Reflections.storage(types.any()) + types.declarations() + TOUCH_DATA;
            OptionalLong expected = bindingSize(source, ONE_BYTE);
            expected.ifPresent(bytes ->
                    assertEquals(bytes, reflect(source).bindings().get(0).minimumBytes(), source));
            return expected.isPresent();
        });
    }

    /**
     * This version of wgpu does not check workgroup memory. So it judges a twin of the source, whose variables are
     * storage buffers: it tells the size of each one that the entry point uses.
     */
    @Test
    void workgroupMemory() {
        int variables = 3;
        forMostSeeds(random -> {
            RandomTypes types = new RandomTypes(random);
            StringBuilder source = new StringBuilder(RandomCalls.write(random, variables));
            for (int v = 0; v < variables; v++) {
                source.append("struct V%1$d { rest: %2$s, word: u32 } var<workgroup> v%1$d: V%1$d;\n"
                        .formatted(v, types.fixed(2)));
            }
            source.append(types.declarations());
            String twin = source.toString()
                    .replaceAll("var<workgroup> v(\\d)", "@group(0) @binding($1) var<storage, read_write> v$1");
            long expected = 0;
            for (int v = 0; v < variables; v++) {
                int probed = v;
                Optional<String> complaint = wgpu.complaint(
                        twin,
                        IntStream.range(0, variables)
                                .mapToObj(binding -> storageEntry(binding, binding == probed ? 1 : 0))
                                .toList());
                if (complaint.isPresent()) {
                    Matcher size = BINDING_SIZE.matcher(complaint.get());
                    if (!size.find()) {
                        return false;
                    }
                    expected += Sizes.roundUp(Long.parseLong(size.group(1)), 16);
                }
            }
            assertEquals(
                    expected, reflect(source.toString()).entryPoints().get(0).workgroupMemoryBytes(), twin);
            return true;
        });
    }

    /** A typing mistake may give a line and a cause, but no other exception, and only if wgpu refuses it too. */
    @Test
    void mistypedSources() {
        int refused = 0;
        for (int seed = 0; seed < 5 * SEEDS; seed++) {
            Random random = new Random(seed * 0x9E3779B97F4A7C15L);
            RandomTypes types = new RandomTypes(random);
            RandomConstants constants = new RandomConstants(random);
            String type = "array<" + types.fixed(1) + ", " + constants.size(7) + ">";
            String source = mistype(
                    Reflections.storage(type) + types.declarations() + constants.declarations() + TOUCH_DATA, random);
            OptionalLong expected = bindingSize(source, ONE_BYTE);
            try {
                ShaderInterface shader = WgslReflection.reflect(source);
                expected.ifPresent(
                        bytes -> assertEquals(bytes, shader.bindings().get(0).minimumBytes(), source));
            } catch (WgslException refusal) {
                assertTrue(
                        expected.isEmpty() || breaksARuleThatWgpuSkips(source),
                        refusal.getMessage() + " in\n" + source);
                assertTrue(
                        refusal.line() >= 1 && refusal.line() <= source.lines().count(), source);
                refused++;
            }
        }
        assertTrue(refused > SEEDS && refused < 5 * SEEDS, refused + " were refused");
    }

    /** Drops a token, doubles it, or puts another of the source's tokens in its place. */
    private static String mistype(String source, Random random) {
        List<MatchResult> tokens = TOKEN.matcher(source).results().toList();
        MatchResult token = tokens.get(random.nextInt(tokens.size()));
        String other = tokens.get(random.nextInt(tokens.size())).group();
        String typed = List.of("", token.group().repeat(2), other, other).get(random.nextInt(4));
        return source.substring(0, token.start()) + typed + source.substring(token.end());
    }

    /** The check returns whether wgpu found the source valid, and so had an answer to compare with. */
    private static void forMostSeeds(Predicate<Random> check) {
        long judged = LongStream.range(0, SEEDS)
                // Random's first numbers are alike for seeds that are close together.
                .filter(seed -> check.test(new Random(seed * 0x9E3779B97F4A7C15L)))
                .count();
        assertTrue(judged > SEEDS / 2, "Only " + judged + " sources were valid");
    }

    /** WGSL forbids constants that are not finite, and mixing numbers with booleans. wgpu lets some through. */
    private static boolean breaksARuleThatWgpuSkips(String source) {
        try {
            WgslReflection.reflect(source);
            return false;
        } catch (WgslException refusal) {
            return refusal.getMessage()
                    .matches(".*((Infinity|NaN) does not fit in abstract float|cannot apply .*(true|false).*)");
        }
    }

    private static OptionalLong bindingSize(String source, List<LayoutEntry> layout) {
        Matcher size = BINDING_SIZE.matcher(wgpu.complaint(source, layout).orElse(""));
        return size.find() ? OptionalLong.of(Long.parseLong(size.group(1))) : OptionalLong.empty();
    }

    private static ShaderInterface reflect(String source) {
        return Assertions.assertDoesNotThrow(() -> WgslReflection.reflect(source), source);
    }

    private static LayoutEntry storageEntry(int binding, long minimumBytes) {
        return new LayoutEntry(binding, Descriptors.STORAGE_BINDING, minimumBytes);
    }
}
