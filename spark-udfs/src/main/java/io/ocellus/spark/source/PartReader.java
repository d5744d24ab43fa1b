package io.ocellus.spark.source;

import static java.util.Objects.requireNonNull;

import io.ocellus.spark.files.Folder;
import io.ocellus.spark.files.Kind;
import io.ocellus.spark.files.Listed;
import io.ocellus.spark.files.Names;
import java.io.IOException;
import java.io.InputStream;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The rows of one part of a listing. No file fails it. */
final class PartReader implements PartitionReader<InternalRow> {
  private final Iterator<Listed> files;
  private final List<Field> fields;
  private final boolean withSkipped;
  private final Wanted wanted;
  private final IdentityHashMap<Folder, String> rootPaths = new IdentityHashMap<>();
  private @Nullable ShardSamples shard;
  private @Nullable Sample current;
  private long skipped;
  private long unreadable;

  PartReader(List<Listed> files, List<Field> fields, boolean withSkipped) {
    this.files = files.iterator();
    this.fields = fields;
    this.withSkipped = withSkipped;
    this.wanted =
        new Wanted(
            fields.contains(Field.CONTENT) || fields.contains(Field.ERROR),
            fields.contains(Field.SIDECARS));
  }

  @Override
  public boolean next() throws IOException {
    for (current = advance(); current != null; current = advance()) {
      Content content = current.content();
      skipped += content.isSkipped() ? 1 : 0;
      if (content.error() != null) {
        unreadable++;
        if (!fields.contains(Field.ERROR)) {
          LoggerFactory.getLogger(PartReader.class)
              .warn("{} has no content: {}", current.path(), content.error());
        }
      }
      if (withSkipped || !content.isSkipped()) {
        return true;
      }
    }
    return false;
  }

  @Override
  public InternalRow get() {
    @Nullable Object[] values = new Object[fields.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = fields.get(i).of(requireNonNull(current));
    }
    return new GenericInternalRow(values);
  }

  @Override
  public CustomTaskMetric[] currentMetricsValues() {
    return new CustomTaskMetric[] {
      new FileCount.Skipped().at(skipped), new FileCount.Unreadable().at(unreadable)
    };
  }

  @Override
  public void close() throws IOException {
    if (shard != null) {
      shard.close();
      shard = null;
    }
  }

  private @Nullable Sample advance() throws IOException {
    while (true) {
      Sample member = shard == null ? null : shard.next();
      if (member != null) {
        return member;
      }
      close();
      if (!files.hasNext()) {
        return null;
      }
      Listed file = files.next();
      Kind kind = file.kind();
      if (kind != Kind.SHARD) {
        return sample(file, kind == Kind.IMAGE ? content(file) : Content.SKIPPED);
      }
      shard = new ShardSamples(file, wanted);
    }
  }

  private Sample sample(Listed file, Content content) {
    String key = Names.text(file.name());
    String root = rootPaths.computeIfAbsent(file.root(), folder -> folder.describe(""));
    return new Sample(root + "/" + key, key, file.name(), file.entry().bytes(), content, Map.of());
  }

  private Content content(Listed file) {
    if (!wanted.content()) {
      return Content.UNREAD;
    }
    try {
      if (file.entry().bytes() <= Content.SMALL) {
        return Content.of(file.read());
      }
      try (InputStream in = file.open()) {
        return Content.read(in, file.entry().bytes());
      }
    } catch (IOException e) {
      return Content.unreadable(e);
    }
  }
}
