package io.ocellus.spark.source;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.ocellus.spark.files.Entry;
import io.ocellus.spark.files.Folder;
import io.ocellus.spark.files.Listing;
import io.ocellus.spark.files.Names;
import io.ocellus.spark.files.Search;
import io.ocellus.spark.interop.Seqs;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.python.PythonUtils;
import org.apache.spark.sql.catalyst.util.CaseInsensitiveMap$;
import org.apache.spark.sql.execution.datasources.PathFilterFactory;
import org.apache.spark.sql.execution.datasources.PathFilterStrategy;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** The files that the source's options pick. */
record Selection(CaseInsensitiveStringMap options, Configuration conf) {
  Listing all() throws IOException {
    return list(/* isPatient= */ false);
  }

  /** For a stream, whose glob need not match anything yet. */
  Listing soFar() throws IOException {
    return list(/* isPatient= */ true);
  }

  List<String> paths() throws IOException {
    String several = options.getOrDefault(SourceOption.PATHS.key(), "[]");
    List<String> paths =
        new ArrayList<>(List.of(new ObjectMapper().readValue(several, String[].class)));
    if (SourceOption.PATH.isIn(options)) {
      paths.add(options.get(SourceOption.PATH.key()));
    }
    if (paths.isEmpty()) {
      throw new IllegalArgumentException("the ocellus source needs a path, as in load(\"photos\")");
    }
    return paths;
  }

  private Listing list(boolean isPatient) throws IOException {
    List<PathFilterStrategy> filters =
        Seqs.list(
            PathFilterFactory.create(
                CaseInsensitiveMap$.MODULE$.apply(
                    PythonUtils.toScalaMap(options.asCaseSensitiveMap()))));
    String excluded = options.get(SourceOption.EXCLUDE.key());
    Set<String> closed =
        excluded == null ? Set.of() : Set.of(Folder.at(excluded, conf).canonical(""));
    boolean isDeep =
        !SourceOption.RECURSIVE_FILE_LOOKUP.isIn(options)
            || SourceOption.RECURSIVE_FILE_LOOKUP.isOn(options);
    Listing found = Listing.of(paths(), conf, new Search(closed, isDeep, isPatient));
    Listing wanted = filters.isEmpty() ? found : found.where(file -> passes(file.entry(), filters));
    return RowKind.of(options).arrange(wanted);
  }

  /** What cannot be looked at has no time and may be a folder, so it stays to be reported. */
  private static boolean passes(Entry file, List<PathFilterStrategy> filters) {
    Path path = new Path(null, null, "/" + Names.text(file.name()));
    FileStatus status = new FileStatus(file.bytes(), false, 1, 0, file.modified(), path);
    return file.problem() != null || filters.stream().allMatch(filter -> filter.accept(status));
  }
}
