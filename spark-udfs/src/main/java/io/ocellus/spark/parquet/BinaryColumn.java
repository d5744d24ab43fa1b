package io.ocellus.spark.parquet;

import static java.util.Objects.requireNonNull;

import io.ocellus.image.Heap;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.jspecify.annotations.Nullable;

/** One binary column of a file, by the numbers of its rows, which must rise. */
final class BinaryColumn implements Closeable {
  /** A store may make a request of each read. From a disk, values go straight into their arrays. */
  private static final int REMOTE_BUFFER_BYTES = 4 << 20;

  private static final int LOCAL_BUFFER_BYTES = 1 << 10;

  private final Footer footer;
  private final ColumnPath path;
  private final int[] levels;
  private final Iterator<BlockMetaData> groups;

  /** For the pages, and for a large dictionary. */
  private final @Nullable FSDataInputStream[] files = new FSDataInputStream[2];

  private @Nullable Pages pages;
  private long nextRow;
  private long groupEnd;

  BinaryColumn(Footer footer, List<String> path) {
    this.footer = footer;
    this.path = ColumnPath.get(path.toArray(String[]::new));
    this.groups = footer.metadata().getBlocks().iterator();
    this.levels =
        IntStream.rangeClosed(1, path.size())
            .map(
                depth ->
                    footer
                        .schema()
                        .getMaxDefinitionLevel(path.subList(0, depth).toArray(String[]::new)))
            .toArray();
  }

  byte @Nullable [] read(long row) throws IOException {
    if (row >= groupEnd) {
      openGroupOf(row);
    }
    if (row < nextRow) {
      throw new IOException("the rows are out of order");
    }
    byte[] value = requireNonNull(pages).next(row - nextRow);
    nextRow = row + 1;
    return value;
  }

  /** How many steps of its path are not NULL in the row that was read last. */
  int depth() {
    int depth = 0;
    while (depth < levels.length && levels[depth] <= requireNonNull(pages).level()) {
      depth++;
    }
    return depth;
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(pages, files[0], files[1]);
  }

  private void openGroupOf(long row) throws IOException {
    BlockMetaData group;
    do {
      group = groups.next();
      nextRow = groupEnd;
      groupEnd += group.getRowCount();
    } while (row >= groupEnd);
    ColumnChunkMetaData chunk =
        group.getColumns().stream()
            .filter(each -> each.getPath().equals(path))
            .findAny()
            .orElseThrow();
    if (chunk.isEncrypted() || chunk.getValueCount() != group.getRowCount()) {
      throw new IOException("a chunk is encrypted or damaged");
    }
    if (pages != null) {
      pages.close();
    }
    pages = open(chunk, 0);
  }

  private Pages open(ColumnChunkMetaData chunk, int stream) throws IOException {
    FileSystem store = footer.store();
    boolean isLocal = store instanceof LocalFileSystem;
    FSDataInputStream file = files[stream];
    if (file == null) {
      file = isLocal ? store.open(footer.file(), LOCAL_BUFFER_BYTES) : store.open(footer.file());
      files[stream] = file;
    }
    file.seek(chunk.getStartingPos());
    long bytes = chunk.getTotalSize();
    int bufferBytes = isLocal ? LOCAL_BUFFER_BYTES : (int) Math.min(REMOTE_BUFFER_BYTES, bytes);
    return new Pages(
        new Bounded(new BufferedInputStream(new Bounded(file, bytes), bufferBytes), bytes),
        chunk.getCodec(),
        chunk.getTotalUncompressedSize(),
        levels[levels.length - 1],
        Heap.SMALL_ROW,
        () -> open(chunk, 1));
  }
}
