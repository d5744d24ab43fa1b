package io.ocellus.spark.commit;

import io.ocellus.spark.files.SampleNames;
import java.util.List;
import java.util.stream.Stream;

/**
 * A row that has been written, as the {@link Ledger} holds it.
 *
 * @param container the shard or table file that holds it. If it is files of its own, their folder
 *     with a slash at the end, or "" for the output's.
 * @param key what the names of its files or members start with
 * @param suffixes what follows that
 * @param isEscaped whether it stands for the row's key by {@link SampleNames#escaped}
 */
public record LedgerLine(String container, String key, List<String> suffixes, boolean isEscaped) {
  public LedgerLine(String container, String key, List<String> suffixes) {
    this(container, key, suffixes, false);
  }

  public boolean hasOwnFiles() {
    return container.isEmpty() || container.endsWith("/");
  }

  /** The row's own key. Older lines of shards do not tell which of two it was. */
  Stream<String> rowKeys() {
    if (isEscaped) {
      return Stream.of(SampleNames.unescaped(key));
    }
    return hasOwnFiles() ? Stream.of(key) : Stream.of(key, SampleNames.withDots(key)).distinct();
  }

  /** Whether it is of a shard in the form of {@link Earlier#IS_OF_OLDER_RELEASE}. */
  public boolean keepsDots() {
    return !hasOwnFiles() && !isEscaped && key.lastIndexOf('.') > key.lastIndexOf('/');
  }

  /** Of its files or members, as text and without the container. */
  Stream<String> names() {
    return suffixes.stream().map(suffix -> key + suffix);
  }

  /** The files of the output that it needs. */
  Stream<String> files() {
    return hasOwnFiles() ? names().map(name -> container + name) : Stream.of(container);
  }
}
