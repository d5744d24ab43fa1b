package io.ocellus.spark.sink;

import io.ocellus.spark.files.Folder;
import io.ocellus.spark.interop.Seqs;
import io.ocellus.spark.source.FilesTable;
import java.io.IOException;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;

/** The files that a query reads, also through a cache or a subquery. */
final class Inputs {
  private Inputs() {}

  static boolean anyInside(Dataset<?> query, Folder folder) throws IOException {
    LogicalPlan plan = query.queryExecution().analyzed();
    Configuration conf = query.sparkSession().sessionState().newHadoopConf();
    for (LogicalPlan part :
        Stream.concat(Stream.of(plan), Seqs.<LogicalPlan>list(plan.subqueriesAll()).stream())
            .toList()) {
      for (LogicalPlan leaf : Seqs.<LogicalPlan>list(part.collectLeaves())) {
        if (leaf instanceof DataSourceV2Relation relation
            && relation.table() instanceof FilesTable table
            && table.listing().anyInside(folder).isPresent()) {
          return true;
        }
        for (String parent : parentsOfFiles(leaf)) {
          if (folder.holds(Folder.at(parent, conf))) {
            return true;
          }
        }
      }
    }
    return false;
  }

  private static List<String> parentsOfFiles(LogicalPlan leaf) {
    return leaf instanceof LogicalRelation relation
            && relation.relation() instanceof HadoopFsRelation files
        ? Arrays.stream(files.inputFiles())
            .map(file -> new Path(URI.create(file)).getParent().toString())
            .distinct()
            .toList()
        : List.of();
  }
}
