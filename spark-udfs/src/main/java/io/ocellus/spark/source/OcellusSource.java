package io.ocellus.spark.source;

import io.ocellus.spark.sink.Sink;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.CreatableRelationProvider;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import scala.collection.JavaConverters;

/**
 * The format {@code ocellus}. It writes through Spark's first source API, since the second has no
 * save modes for a path.
 */
public final class OcellusSource
    implements DataSourceRegister, TableProvider, CreatableRelationProvider {
  public static final String NAME = "ocellus";

  @Override
  public String shortName() {
    return NAME;
  }

  @Override
  public StructType inferSchema(CaseInsensitiveStringMap options) {
    return FilesTable.visibleColumns();
  }

  @Override
  public Table getTable(StructType schema, Transform[] partitioning, Map<String, String> options) {
    return new FilesTable(new CaseInsensitiveStringMap(options));
  }

  @Override
  public BaseRelation createRelation(
      SQLContext context,
      SaveMode mode,
      scala.collection.immutable.Map<String, String> options,
      Dataset<Row> rows) {
    try {
      new Sink(rows, new CaseInsensitiveStringMap(JavaConverters.mapAsJavaMap(options)))
          .write(mode);
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
    return new BaseRelation() {
      @Override
      public SQLContext sqlContext() {
        return context;
      }

      @Override
      public StructType schema() {
        return rows.schema();
      }
    };
  }
}
