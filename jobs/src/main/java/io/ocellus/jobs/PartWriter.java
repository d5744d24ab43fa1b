package io.ocellus.jobs;

import io.ocellus.spark.files.Names;
import io.ocellus.spark.sink.BadName;
import io.ocellus.spark.sink.Member;
import io.ocellus.spark.sink.Output;
import io.ocellus.spark.sink.SampleWriter;
import io.ocellus.spark.sink.ShardWriter;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.OutputWriter;

/** Writes the sound rows of one part of a job. */
interface PartWriter extends Closeable {
  /** Takes a row of {@link Product#results}. */
  void write(InternalRow row) throws IOException;

  void commit() throws IOException;

  /** Files, each beside its input's name, or shards, whose members start with its key. */
  record OfSamples(SampleWriter writer, List<Member> members) implements PartWriter {
    @Override
    public void write(InternalRow row) throws IOException {
      String key = row.getUTF8String(Product.KEY).toString();
      String name =
          row.isNullAt(Product.NAME) ? Names.of(key) : row.getUTF8String(Product.NAME).toString();
      Map<String, byte[]> files =
          Member.files(members, row.getStruct(Product.PAYLOAD, members.size()), 0);
      if (files.isEmpty()) {
        throw new BadName("every value is NULL");
      }
      writer.write(
          writer instanceof ShardWriter shards ? inShard(shards, key, Names.text(name)) : name,
          files);
    }

    private static String inShard(ShardWriter shards, String key, String path) {
      if (path.equals(key)) {
        int folder = key.lastIndexOf('/') + 1;
        return Names.of(
            shards.wouldJoinAnother(Names.of(key))
                ? key.substring(0, folder) + key.substring(folder).replace(".", "%2E")
                : key);
      }
      // The member 1.mask.png stays in its sample as 1.mask, and keeps its extension only beside a
      // 1.mask.jpg.
      String extensions = path.substring(Names.sampleKey(path).length());
      String stem = Names.of(key + extensions.replaceFirst("\\.[^.]*$", ""));
      return shards.has(stem) ? Names.of(key + extensions) : stem;
    }

    @Override
    public void commit() throws IOException {
      writer.commit();
    }

    @Override
    public void close() throws IOException {
      writer.close();
    }
  }

  /** One file of a table. */
  final class OfParquet implements PartWriter {
    private final Output output;
    private final String name;
    private final String temporary;
    private final OutputWriter writer;
    private final int columns;
    private boolean isClosed;

    OfParquet(Output output, String part, ParquetFiles files) {
      this.output = output;
      this.name = part + ".parquet";
      this.temporary = output.temporary();
      this.writer = files.open(output.folder().describe(temporary));
      this.columns = files.schema().size();
    }

    @Override
    public void write(InternalRow row) {
      writer.write(row.getStruct(Product.PAYLOAD, columns));
    }

    @Override
    public void commit() throws IOException {
      close();
      output.replace(name, temporary);
    }

    @Override
    public void close() {
      if (!isClosed) {
        isClosed = true;
        writer.close();
      }
    }
  }
}
