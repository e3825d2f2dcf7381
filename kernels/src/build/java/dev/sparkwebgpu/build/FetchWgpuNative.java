package dev.sparkwebgpu.build;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import com.sun.jna.Platform;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/**
 * Puts wgpu-native among the module's resources. Maven runs this file from source, so it uses only the JDK and JNA.
 *
 * @param platform as JNA names it. The library of another platform than this one is always the makers'
 * @param givenPath the user's own library, or empty
 * @param condaClients the names to look for on {@code searchPath}, in order
 * @param releases the address under which the makers' archives lie, one folder per tag
 * @param pins as in wgpu-native.properties
 */
record FetchWgpuNative(
        String version,
        String platform,
        String givenPath,
        List<String> condaClients,
        String searchPath,
        String releases,
        Properties pins,
        Path cache) {
    private static final String OWN_LIBRARY_HINT = "Pass -Dwgpu.native.path=FILE to use a library of your own";
    private static final int TIMEOUT_MILLIS = 60_000;

    /** JNA's name for a platform, to the makers'. */
    private static final Map<String, String> RELEASE_PLATFORMS = Map.of(
            "linux-x86-64", "linux-x86_64",
            "linux-aarch64", "linux-aarch64",
            "darwin-x86-64", "macos-x86_64",
            "darwin-aarch64", "macos-aarch64",
            "win32-x86-64", "windows-x86_64-msvc",
            "win32-aarch64", "windows-aarch64-msvc");

    public static void main(String[] arguments) throws InterruptedException {
        String version = System.getProperty("wgpu.native.version");
        try (var file = Files.newBufferedReader(Path.of(System.getProperty("wgpu.native.pins")))) {
            Properties pins = new Properties();
            pins.load(file);
            for (String platform : platforms(System.getProperty("wgpu.native.platforms"))) {
                new FetchWgpuNative(
                                version,
                                platform,
                                System.getProperty("wgpu.native.path"),
                                List.of(System.getProperty("wgpu.native.conda").split(",")),
                                System.getenv().getOrDefault("PATH", ""),
                                System.getProperty("wgpu.native.releases"),
                                pins,
                                Path.of(arguments[0]))
                        .copyToResources(Path.of(arguments[1]));
            }
        } catch (IOException e) {
            System.err.println("Cannot get wgpu-native " + version + ": " + e.getMessage());
            System.exit(1);
        }
    }

    static List<String> platforms(String wanted) {
        return switch (wanted) {
            case "" -> List.of(Platform.RESOURCE_PREFIX);
            case "all" -> RELEASE_PLATFORMS.keySet().stream().sorted().toList();
            default -> List.of(wanted.split(","));
        };
    }

    /** What {@code System.mapLibraryName} gives on the platform. */
    private String fileName() {
        return platform.startsWith("win32")
                ? "wgpu_native.dll"
                : platform.startsWith("darwin") ? "libwgpu_native.dylib" : "libwgpu_native.so";
    }

    private boolean isForThisMachine() {
        return platform.equals(Platform.RESOURCE_PREFIX);
    }

    Path copyToResources(Path resources) throws IOException, InterruptedException {
        Path library = givenPath.isEmpty() || !isForThisMachine() ? cachedLibrary() : givenLibrary();
        Path folder = resources.resolve("dev/sparkwebgpu/native").resolve(platform);
        Path resource = Files.createDirectories(folder).resolve(fileName());
        // An untouched file lets Maven keep the jars that it has built.
        if (Files.notExists(resource) || Files.mismatch(library, resource) >= 0) {
            Files.copy(library, resource, REPLACE_EXISTING);
        }
        return resource;
    }

    private Path givenLibrary() throws IOException {
        Path library = Path.of(givenPath).toAbsolutePath();
        if (!Files.isRegularFile(library)) {
            throw new IOException(
                    "wgpu.native.path must name the file " + fileName() + ", but " + library + " is no file");
        }
        return library;
    }

    private Path cachedLibrary() throws IOException, InterruptedException {
        Path folder = Files.createDirectories(cache.resolve(version).resolve(platform));
        Path library = folder.resolve(fileName());
        if (Files.notExists(library)) {
            // Renamed when whole, so that an interrupted build leaves nothing that looks complete.
            Path partial = folder.resolve("partial");
            Optional<Path> client = findCondaClient()
                    .filter(found -> isForThisMachine() && pins.containsKey(keyOf("conda-build/" + platform)));
            if (client.isPresent()) {
                installFromConda(
                        client.get(), Files.createTempDirectory(folder, "conda").resolve("prefix"), partial);
            } else {
                downloadRelease(partial);
            }
            Files.move(partial, library, ATOMIC_MOVE);
        }
        return library;
    }

    private Optional<Path> findCondaClient() {
        List<String> suffixes = Platform.isWindows() ? List.of(".exe", ".bat") : List.of("");
        return condaClients.stream()
                .flatMap(name -> suffixes.stream().map(suffix -> name + suffix))
                .flatMap(name ->
                        Arrays.stream(searchPath.split(File.pathSeparator)).map(folder -> Path.of(folder, name)))
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst();
    }

    private void installFromConda(Path client, Path prefix, Path target) throws IOException, InterruptedException {
        System.out.println("Getting wgpu-native " + version + " from conda-forge with " + client);
        Process process = new ProcessBuilder(
                        client.toString(),
                        "create",
                        "--yes",
                        "--quiet",
                        "--no-deps",
                        "--override-channels",
                        "--channel=conda-forge",
                        "--prefix=" + prefix.toAbsolutePath(),
                        "wgpu-native=" + version + "=" + pin("conda-build/" + platform))
                .redirectErrorStream(true)
                .start();
        String output = String.join("\n", process.inputReader().lines().toList());
        if (process.waitFor() != 0) {
            throw new IOException(client + " failed:\n" + output + "\n" + OWN_LIBRARY_HINT
                    + ", or -Dwgpu.native.conda=none to use the release archive.");
        }
        try (Stream<Path> files = Files.walk(prefix)) {
            Path library = files.filter(file -> file.endsWith(fileName()))
                    .findFirst()
                    .orElseThrow(() -> new IOException(client + " installed no " + fileName() + " in " + prefix));
            Files.write(target, checked(Files.readAllBytes(library), pin("conda-library/" + platform)));
        }
    }

    private String keyOf(String download) {
        return "v" + version + "/" + download;
    }

    private String pin(String download) throws IOException {
        return Optional.ofNullable(pins.getProperty(keyOf(download)))
                .orElseThrow(() ->
                        new IOException("no SHA-256 is pinned for " + keyOf(download) + ". " + OWN_LIBRARY_HINT + "."));
    }

    private static byte[] checked(byte[] download, String pinned) throws IOException {
        String sum = sha256(download);
        if (!sum.equals(pinned)) {
            throw new IOException("the download has the SHA-256 " + sum + ", but " + pinned + " is pinned");
        }
        return download;
    }

    static String sha256(byte[] bytes) throws IOException {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes));
        } catch (NoSuchAlgorithmException missing) {
            throw new IOException(missing);
        }
    }

    private void downloadRelease(Path target) throws IOException {
        String pinned = pin(archiveName(platform));
        String address = releases + "/" + keyOf(archiveName(platform));
        System.out.println("Getting wgpu-native " + version + " from " + address);
        try {
            URLConnection connection = URI.create(address).toURL().openConnection();
            connection.setConnectTimeout(TIMEOUT_MILLIS);
            connection.setReadTimeout(TIMEOUT_MILLIS);
            try (var download = connection.getInputStream()) {
                extractLibrary(
                        new ZipInputStream(new ByteArrayInputStream(checked(download.readAllBytes(), pinned))), target);
            }
        } catch (IOException | IllegalArgumentException e) {
            throw new IOException(
                    "reading " + address + " failed (" + e + "). " + OWN_LIBRARY_HINT
                            + ", or put micromamba, mamba or conda on the PATH.",
                    e);
        }
    }

    private void extractLibrary(ZipInputStream archive, Path target) throws IOException {
        for (ZipEntry entry = archive.getNextEntry(); entry != null; entry = archive.getNextEntry()) {
            if (entry.getName().equals("lib/" + fileName())) {
                Files.copy(archive, target, REPLACE_EXISTING);
                return;
            }
        }
        throw new IOException("it holds no lib/" + fileName());
    }

    static String archiveName(String platform) throws IOException {
        String name = RELEASE_PLATFORMS.get(platform);
        if (name == null) {
            throw new IOException("there is no release archive for " + platform + ". " + OWN_LIBRARY_HINT + ".");
        }
        return "wgpu-" + name + "-release.zip";
    }
}
