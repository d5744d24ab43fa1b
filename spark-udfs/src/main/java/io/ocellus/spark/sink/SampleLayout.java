package io.ocellus.spark.sink;

import io.ocellus.spark.commit.BadName;
import io.ocellus.spark.commit.Earlier;
import io.ocellus.spark.commit.FilesWriter;
import io.ocellus.spark.commit.PartAttempt;
import io.ocellus.spark.commit.SampleWriter;
import io.ocellus.spark.commit.ShardSize;
import io.ocellus.spark.commit.ShardWriter;
import io.ocellus.spark.files.Kind;
import io.ocellus.spark.files.Names;
import io.ocellus.spark.sink.Member.Naming;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * Rows as samples, with a file for each member: on their own, or in shards.
 *
 * @param results the places of the members that say whether a row has failed
 */
public record SampleLayout(
    Format format,
    ShardSize shardSize,
    Earlier earlier,
    List<Member> members,
    List<Integer> results)
    implements Destination<Map<String, byte[]>> {
  @Override
  public SampleWriter open(PartAttempt part, String stem) throws IOException {
    return format == Format.TAR
        ? new ShardWriter(part, stem, shardSize, earlier)
        : new FilesWriter(part, earlier);
  }

  @Override
  public @Nullable Map<String, byte[]> content(InternalRow row, String name, Caller caller)
      throws BadName {
    Map<String, byte[]> files = files(payload(row));
    // No ledger will be left to vouch for such a file.
    if (caller == Caller.COMMAND
        && format != Format.TAR
        && files.keySet().stream().anyMatch(suffix -> Kind.of(name + suffix) == Kind.LITTER)) {
      throw new BadName(
          "the name '%s' would be skipped as litter when it is read".formatted(Names.text(name)));
    }
    return files.isEmpty() ? null : files;
  }

  @Override
  public boolean hasResult(InternalRow row) {
    InternalRow values = payload(row);
    return results.stream().anyMatch(member -> !values.isNullAt(member));
  }

  private InternalRow payload(InternalRow row) {
    return row.getStruct(SinkRow.PAYLOAD, members.size());
  }

  /** By their suffixes. NULL is no file. */
  private Map<String, byte[]> files(InternalRow values) throws BadName {
    Map<String, byte[]> sample = new LinkedHashMap<>();
    for (int i = 0; i < members.size(); i++) {
      if (members.get(i).naming() == Naming.SAMPLE && !values.isNullAt(i)) {
        sample.putAll(addEntries(new LinkedHashMap<>(), Naming.SAMPLE, values.getMap(i)));
      }
    }
    Map<String, byte[]> files = new LinkedHashMap<>();
    for (int i = 0; i < members.size(); i++) {
      Member member = members.get(i);
      if (member.naming() == Naming.SAMPLE) {
        continue;
      }
      if (values.isNullAt(i)) {
        // Or else a file would pass unprocessed where its result has failed.
        sample.remove(member.entry());
      } else if (member.naming() == Naming.BY_ENTRY) {
        addEntries(files, Naming.BY_ENTRY, values.getMap(i));
      } else {
        DataType numbers = member.numbers();
        byte[] bytes =
            numbers == null ? values.getBinary(i) : Npy.of(values.get(i, numbers), numbers);
        add(files, member.suffix(bytes, sample.keySet()), bytes);
      }
    }
    sample.putAll(files);
    return sample;
  }

  private static Map<String, byte[]> addEntries(
      Map<String, byte[]> files, Naming naming, MapData map) throws BadName {
    for (int i = 0; i < map.numElements(); i++) {
      if (!map.valueArray().isNullAt(i)) {
        String extension = map.keyArray().getUTF8String(i).toString();
        String suffix = naming == Naming.SAMPLE && extension.isEmpty() ? "" : "." + extension;
        add(files, suffix, map.valueArray().getBinary(i));
      }
    }
    return files;
  }

  private static void add(Map<String, byte[]> files, String suffix, byte[] bytes) throws BadName {
    if (suffix.contains("/")) {
      throw new BadName("the extension '%s' has a slash".formatted(suffix));
    }
    if (files.put(suffix, bytes) != null) {
      throw new BadName("two of a row's files end in '%s'".formatted(suffix));
    }
  }
}
