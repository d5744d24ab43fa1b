package io.ocellus.spark.commit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ocellus.spark.files.Names;
import io.ocellus.spark.files.SampleNames;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Writes PREFIX-000.tar and so on, one at a time. The numbers run on from folder to folder. The
 * same rows give the same bytes.
 */
public final class ShardWriter implements SampleWriter {
  private static final int BLOCK = 512;

  private final PartAttempt part;
  private final String prefix;
  private final ShardSize size;
  private final boolean keepsDots;
  private final Set<String> names = new HashSet<>();
  private final Map<String, String> keysByStem = new HashMap<>();
  private @Nullable TarArchiveOutputStream tar;
  private @Nullable Draft draft;
  private String folder = "";
  private String shardName = "";
  private int shards;
  private long rows;

  public ShardWriter(PartAttempt part, String prefix, ShardSize size, Earlier earlier) {
    this.part = part;
    this.prefix = prefix;
    this.size = size;
    this.keepsDots = earlier == Earlier.IS_OF_OLDER_RELEASE;
  }

  @Override
  public void enter(String next) throws IOException {
    if (!next.equals(folder)) {
      endShard();
      folder = next;
    }
  }

  /** Rows with one key make one sample if they differ in their names' extensions. */
  @Override
  public void write(String key, String name, Map<String, byte[]> files, OnRefusal later)
      throws IOException {
    String infix = infix(key, Names.text(name));
    BadName.check(Names.of(key + infix), files.keySet());
    if (!names.add(key + "\0" + infix)) {
      throw BadName.repeated(key + infix);
    }
    boolean isRaw =
        keepsDots && key.equals(keysByStem.computeIfAbsent(Names.sampleKey(key), stem -> key));
    String stem = isRaw ? key : SampleNames.escaped(key);
    boolean isEscaped = !isRaw && stem.contains("%");

    TarArchiveOutputStream shard =
        withRoomFor(files.values().stream().mapToLong(file -> file.length + 2L * BLOCK).sum());
    for (Map.Entry<String, byte[]> file : files.entrySet()) {
      String path = stem + infix + file.getKey();
      TarArchiveEntry entry = new TarArchiveEntry(path);
      if (isEscaped || (!isRaw && SampleNames.isLitter(path))) {
        entry.setGroupName(SampleNames.ESCAPED);
      }
      entry.setModTime(0);
      entry.setSize(file.getValue().length);
      shard.putArchiveEntry(entry);
      shard.write(file.getValue());
      shard.closeArchiveEntry();
    }
    rows++;
    part.list(new LedgerLine(shardName, stem + infix, List.copyOf(files.keySet()), isEscaped));
  }

  @Override
  public void finish() throws IOException {
    endShard();
    if (shards == 0) {
      discardEarlier();
    }
  }

  /** The member 1.mask.png stays 1.mask, and keeps its extension only beside a 1.mask.jpg. */
  private String infix(String key, String path) {
    if (path.equals(key)) {
      return "";
    }
    String extensions = path.substring(Names.sampleKey(path).length());
    String infix = StringUtils.substringBeforeLast(extensions, ".");
    return names.contains(key + "\0" + infix) ? extensions : infix;
  }

  private void endShard() throws IOException {
    if (tar != null && draft != null) {
      tar.close();
      if (shards == 1) {
        discardEarlier();
      }
      part.finish(draft);
      tar = null;
    }
  }

  /**
   * Another attempt may have had its rows in another order. The last goes first, to leave no gap.
   * What it left in subfolders is for {@link Write#dropUnlistedShards}.
   */
  private void discardEarlier() throws IOException {
    int left = 0;
    while (part.hasLeft(name(left))) {
      left++;
    }
    while (left > 0) {
      part.discard(name(--left));
    }
  }

  private String name(int shard) {
    return String.format(Locale.ROOT, "%s-%03d.tar", prefix, shard);
  }

  private TarArchiveOutputStream withRoomFor(long bytes) throws IOException {
    if (tar == null || rows >= size.rows() || tar.getBytesWritten() + bytes > size.bytes()) {
      endShard();
      shardName = folder + name(shards++);
      draft = part.draft(Names.of(shardName));
      tar = new TarArchiveOutputStream(draft.stream(), UTF_8.name());
      tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
      tar.setAddPaxHeadersForNonAsciiNames(true);
      rows = 0;
    }
    return tar;
  }
}
