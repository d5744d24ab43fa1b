package io.ocellus.spark.sink;

import io.ocellus.spark.commit.Audit;
import io.ocellus.spark.commit.LedgerLine;
import io.ocellus.spark.files.BadFile;
import io.ocellus.spark.files.Listed;
import io.ocellus.spark.files.Names;
import io.ocellus.spark.files.Shard;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Finds the rows in a shard that these members were written to, from its files' names. */
record UnlistedShard(List<Member> members) implements Audit.ShardReader {
  @Override
  public List<LedgerLine> rows(Listed file) throws IOException {
    // No two rows of a shard have the same start up to the first dot.
    Map<String, List<Shard.Member>> samples = new LinkedHashMap<>();
    try (Shard shard = Shard.open(file)) {
      for (Shard.Member member = shard.next(); member != null; member = shard.next()) {
        samples.computeIfAbsent(member.stem(), stem -> new ArrayList<>()).add(member);
      }
    } catch (BadFile e) {
      throw new IOException(
          "%s cannot be read, so delete it before you resume: %s"
              .formatted(file.path(), e.getMessage()));
    }
    return samples.values().stream().map(sample -> row(Names.text(file.name()), sample)).toList();
  }

  private LedgerLine row(String shard, List<Shard.Member> sample) {
    List<String> names = sample.stream().map(Shard.Member::path).toList();
    boolean isEscaped = sample.get(0).isEscaped();
    String key = isEscaped ? sample.get(0).stem() : keyOf(names);
    return new LedgerLine(
        shard, key, names.stream().map(name -> name.substring(key.length())).toList(), isEscaped);
  }

  /**
   * An older key may have dots itself: it is the shortest start that leaves most columns' suffixes.
   */
  private String keyOf(List<String> names) {
    String first = names.get(0);
    String best = Names.sampleKey(first);
    long most = 0;
    for (int end = best.length(); end > 0; end = first.indexOf('.', end + 1)) {
      String key = first.substring(0, end);
      if (!names.stream().allMatch(name -> name.startsWith(key + "."))) {
        break;
      }
      long known =
          names.stream()
              .map(name -> name.substring(key.length()))
              .filter(suffix -> members.stream().anyMatch(member -> member.gives(suffix)))
              .count();
      if (known > most) {
        best = key;
        most = known;
      }
    }
    return best;
  }
}
