package io.ocellus.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;

/**
 * Keeps what is slow to work out, from one JVM to the next. An entry that is missing, damaged or
 * cannot be written costs only time. Each is a file named by its key's digest, which holds the
 * digest of its value and then the value.
 */
public record DiskCache(Path folder) {
  private static final int DIGEST_BYTES = 32;

  /** In {@code $OCELLUS_CACHE}, or else in the user's cache folder. */
  public static DiskCache ofUser() {
    Map<String, String> environment = System.getenv();
    String caches =
        environment.getOrDefault("XDG_CACHE_HOME", System.getProperty("user.home") + "/.cache");
    return new DiskCache(Path.of(environment.getOrDefault("OCELLUS_CACHE", caches + "/ocellus")));
  }

  Optional<byte[]> read(String key) {
    try {
      byte[] entry = Files.readAllBytes(file(key));
      if (entry.length < DIGEST_BYTES) {
        return Optional.empty();
      }
      byte[] value = Arrays.copyOfRange(entry, DIGEST_BYTES, entry.length);
      return Arrays.equals(digest(value), Arrays.copyOf(entry, DIGEST_BYTES))
          ? Optional.of(value)
          : Optional.empty();
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /** Returns whether it could. Executors that write one entry together each write it whole. */
  boolean write(String key, byte[] value) {
    byte[] entry = Arrays.copyOf(digest(value), DIGEST_BYTES + value.length);
    System.arraycopy(value, 0, entry, DIGEST_BYTES, value.length);
    try {
      Path draft = Files.createTempFile(Files.createDirectories(folder), "draft", "");
      try {
        Files.move(Files.write(draft, entry), file(key), StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  private Path file(String key) {
    return folder.resolve(HexFormat.of().formatHex(digest(key.getBytes(UTF_8))));
  }

  private static byte[] digest(byte[] bytes) {
    try {
      return MessageDigest.getInstance("SHA-256").digest(bytes);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
