package io.ocellus.spark.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ocellus.spark.files.Names;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.jspecify.annotations.Nullable;

/** Writes PREFIX-000.tar and so on. The same rows give the same bytes. */
public final class ShardWriter implements SampleWriter {
  private static final int BLOCK = 512;

  private final Output output;
  private final String prefix;
  private final ShardSize size;
  private final List<String> shards = new ArrayList<>();
  private final Set<String> names = new HashSet<>();
  private final Set<String> sampleKeys = new HashSet<>();
  private @Nullable TarArchiveOutputStream tar;
  private long rows;

  public ShardWriter(Output output, String prefix, ShardSize size) {
    this.output = output;
    this.prefix = prefix;
    this.size = size;
  }

  /** Whether a row has been written under this name. */
  public boolean has(String name) {
    return names.contains(name);
  }

  /** Whether a reader would take this name and another that has been written for one sample. */
  public boolean wouldJoinAnother(String name) {
    return !has(name) && sampleKeys.contains(Names.sampleKey(name));
  }

  @Override
  public void write(String name, Map<String, byte[]> files) throws IOException {
    BadName.check(name);
    for (String suffix : files.keySet()) {
      BadName.check(name + Names.of(suffix));
    }
    if (!names.add(name)) {
      throw new BadName("two rows have the name '%s'".formatted(Names.text(name)));
    }
    sampleKeys.add(Names.sampleKey(name));
    TarArchiveOutputStream shard =
        withRoomFor(files.values().stream().mapToLong(file -> file.length + 2L * BLOCK).sum());
    for (Map.Entry<String, byte[]> file : files.entrySet()) {
      TarArchiveEntry entry = new TarArchiveEntry(Names.text(name) + file.getKey());
      entry.setModTime(0);
      entry.setSize(file.getValue().length);
      shard.putArchiveEntry(entry);
      shard.write(file.getValue());
      shard.closeArchiveEntry();
    }
    rows++;
  }

  /** The final name of the shard that took the last row. */
  String currentShard() {
    return name(shards.size() - 1);
  }

  @Override
  public void commit() throws IOException {
    close();
    // An attempt that died here may have published more.
    for (int i = shards.size(); output.folder().exists(name(i)); i++) {
      output.folder().delete(name(i));
    }
    for (int i = 0; i < shards.size(); i++) {
      output.replace(name(i), shards.get(i));
    }
  }

  @Override
  public void close() throws IOException {
    if (tar != null) {
      tar.close();
      tar = null;
    }
  }

  private String name(int shard) {
    return String.format(Locale.ROOT, "%s-%03d.tar", prefix, shard);
  }

  private TarArchiveOutputStream withRoomFor(long bytes) throws IOException {
    if (tar == null || rows >= size.rows() || tar.getBytesWritten() + bytes > size.bytes()) {
      close();
      String file = output.temporary();
      shards.add(file);
      tar =
          new TarArchiveOutputStream(
              new BufferedOutputStream(output.folder().create(file), 1 << 18), UTF_8.name());
      tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
      tar.setAddPaxHeadersForNonAsciiNames(true);
      rows = 0;
    }
    return tar;
  }
}
