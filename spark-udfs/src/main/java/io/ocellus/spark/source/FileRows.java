package io.ocellus.spark.source;

import io.ocellus.spark.files.Folder;
import io.ocellus.spark.files.Kind;
import io.ocellus.spark.files.Listed;
import io.ocellus.spark.files.Names;
import io.ocellus.spark.files.Overlap;
import io.ocellus.spark.files.Slice;
import io.ocellus.spark.sql.TaskHeap;
import java.io.IOException;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A row for each file of a part, or for each member of its shard. */
final class FileRows implements Rows {
  private final Iterator<Listed> files;
  private final NeededColumns needed;
  private final IdentityHashMap<Folder, String> rootPaths = new IdentityHashMap<>();
  private @Nullable Listed waiting;
  private @Nullable Overlap<Sample> ahead;
  private @Nullable ShardSamples shard;

  FileRows(Slice slice, NeededColumns needed) {
    this.files = slice.files().iterator();
    this.waiting = files.hasNext() ? files.next() : null;
    this.needed = needed;
  }

  @Override
  public void close() throws IOException {
    if (ahead != null) {
      ahead.close();
    }
    if (shard != null) {
      shard.close();
      shard = null;
    }
  }

  /** A part is one shard or has none, so members and files cannot change places. */
  @Override
  public @Nullable Sample next() throws IOException {
    while (shard == null && waiting != null && begin(waiting)) {
      waiting = files.hasNext() ? files.next() : null;
    }
    if (shard != null) {
      return shard.next();
    }
    return ahead == null || ahead.isEmpty() ? null : ahead.take();
  }

  /** Says whether there was room to start on the file. */
  private boolean begin(Listed file) throws IOException {
    Kind kind = file.kind();
    if (kind == Kind.SHARD) {
      shard = new ShardSamples(file, needed);
      return true;
    }
    if (ahead == null) {
      ahead = needed.content() ? new Overlap<>(file.root()) : Overlap.none();
    }
    if (kind == Kind.IMAGE && needed.content()) {
      TaskHeap.awaitRoomForFile(Content.heldBytes(file.entry().bytes()));
    }
    String root = rootPaths.computeIfAbsent(file.root(), folder -> folder.describe(""));
    return ahead.offer(
        kind == Kind.IMAGE ? file.entry().bytes() : 0,
        () -> sample(root, file, kind == Kind.IMAGE ? content(file) : Content.SKIPPED));
  }

  private static Sample sample(String root, Listed file, Content content) {
    String key = Names.text(file.name());
    return new Sample(
        root + "/" + key, key, file.name(), file.entry(), file.entry().bytes(), content, Map.of());
  }

  private Content content(Listed file) throws IOException {
    return needed.content() ? Content.of(file) : Content.UNREAD;
  }
}
