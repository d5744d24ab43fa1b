package io.ocellus.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.ocellus.spark.commit.Output;
import io.ocellus.spark.commit.ShardSize;
import io.ocellus.spark.files.Folder;
import io.ocellus.spark.sink.DataFrameWrite;
import io.ocellus.spark.sink.Format;
import io.ocellus.spark.sink.SinkOptions;
import java.io.IOException;
import java.io.Serializable;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** No file gets its name on a local disk before its bytes are stored. */
class SyncTest {
  private static final Set<String> UNSYNCED = ConcurrentHashMap.newKeySet();
  private static final List<String> EVENTS = Collections.synchronizedList(new ArrayList<>());

  /** Watches the calls of a real folder. */
  private record Watch(Folder folder) implements InvocationHandler, Serializable {
    @Override
    public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
      switch (method.getName()) {
        case "create" -> UNSYNCED.add((String) arguments[0]);
        case "sync" -> {
          UNSYNCED.removeAll((Collection<?>) arguments[0]);
          EVENTS.add("sync");
        }
        case "publish", "replace" ->
            EVENTS.add(UNSYNCED.contains(arguments[0]) ? "too early" : (String) arguments[1]);
        default -> {}
      }
      try {
        return method.getName().equals("forWriting") ? proxy : method.invoke(folder, arguments);
      } catch (InvocationTargetException e) {
        throw e.getCause();
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"PNG", "TAR"})
  void aTaskSyncsOnceForAllItsFiles(Format format, @TempDir Path work) throws IOException {
    EVENTS.clear();
    Watch watch = new Watch(Folder.at(work + "/out", new Configuration()));
    Folder folder =
        (Folder)
            Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Folder.class}, watch);
    Dataset<Row> rows =
        Sessions.on("java").sql("SELECT id AS key, 'x' AS txt FROM range(0, 100, 1, 1)");
    new DataFrameWrite(
            rows,
            new SinkOptions(
                new Output(folder), format, ShardSize.parse("1"), false, 95, List.of(), false))
        .save(SaveMode.Append);

    assertThat(EVENTS)
        .hasSizeGreaterThan(100)
        .doesNotContain("too early")
        .endsWith("sync", "_SUCCESS", "sync");
    assertThat(Collections.frequency(EVENTS, "sync")).isLessThan(10);
  }
}
