package io.ocellus.spark.source;

import static java.util.Objects.requireNonNull;

import io.ocellus.spark.files.Folder;
import io.ocellus.spark.files.Kind;
import io.ocellus.spark.files.Listed;
import io.ocellus.spark.files.Names;
import java.io.Closeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A shard's members as samples. A fault in the archive is its last sample. */
final class ShardSamples implements Closeable {
  private final Listed file;
  private final String path;
  private final Wanted wanted;
  private final Map<String, Map<String, byte[]>> sidecars = new HashMap<>();
  private final Map<String, String> lostSidecars = new HashMap<>();
  private @Nullable Shard shard;
  private @Nullable IOException firstPassFault;
  private boolean hasFailed;

  ShardSamples(Listed file, Wanted wanted) {
    this.file = file;
    this.path = file.path();
    this.wanted = wanted;
    if (wanted.sidecars()) {
      gatherSidecars();
    }
  }

  @Nullable Sample next() {
    if (hasFailed) {
      return null;
    }
    try {
      if (shard == null) {
        shard = new Shard(file);
      }
      Shard.Member member = shard.next();
      if (member == null && firstPassFault != null) {
        throw firstPassFault;
      }
      return member == null ? null : sample(member, content(shard, member));
    } catch (IOException e) {
      hasFailed = true;
      return new Sample(
          path,
          Names.text(file.name()),
          file.name(),
          file.entry().bytes(),
          Content.failed("the rest of the shard cannot be read: " + Folder.reason(e)),
          Map.of());
    }
  }

  @Override
  public void close() throws IOException {
    if (shard != null) {
      shard.close();
    }
  }

  private Content content(Shard open, Shard.Member member) throws IOException {
    if (lostSidecars.containsKey(member.path())) {
      return Content.failed(lostSidecars.get(member.path()));
    }
    return switch (Kind.of(member.path())) {
      case SIDECAR, LITTER -> Content.SKIPPED;
      case IMAGE, SHARD -> wanted.content() ? open.content(member) : Content.UNREAD;
    };
  }

  private Sample sample(Shard.Member member, Content content) {
    return new Sample(
        path + "/" + member.path(),
        member.key(),
        file.name() + "/" + Names.of(member.path()),
        member.length(),
        content,
        sidecars.getOrDefault(member.key(), Map.of()));
  }

  /** A pass of its own, since tar stores a folder in any order. */
  private void gatherSidecars() {
    try (Shard first = new Shard(file)) {
      for (Shard.Member member = first.next(); member != null; member = first.next()) {
        if (Kind.of(member.path()) == Kind.SIDECAR) {
          Content content = first.content(member);
          if (content.bytes() == null) {
            lostSidecars.put(member.path(), requireNonNull(content.error()));
          } else {
            sidecars
                .computeIfAbsent(member.key(), key -> new TreeMap<>())
                .put(member.extension(), content.bytes());
          }
        }
      }
    } catch (IOException e) {
      firstPassFault = e;
    }
  }
}
