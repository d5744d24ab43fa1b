package io.ocellus.spark.model;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.ocellus.graph.BatchFunction.Worker;
import io.ocellus.model.Model;
import io.ocellus.model.ModelWorker;
import io.ocellus.ops.encode.ToTensor;
import io.ocellus.runtime.Device;
import io.ocellus.spark.cluster.Assignment;
import io.ocellus.spark.settings.Setting;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.JobArtifactSet;
import org.apache.spark.JobArtifactState;
import org.apache.spark.SparkEnv;
import org.apache.spark.SparkFiles;
import org.apache.spark.TaskContext;
import org.apache.spark.api.python.PythonBroadcast;
import org.apache.spark.api.python.PythonFunction;
import org.apache.spark.api.python.PythonUtils;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.expressions.PythonUDF;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** A declared model as a plan carries it: all that Spark's own Python worker would be given. */
public final class PythonModel implements Serializable {
  private final String id;
  private final String name;
  private final boolean isNamed;
  private final int batchSize;
  private final DataType returns;
  private final PythonFunction function;

  /** The folder of its session's files, below that of all. */
  private final String session;

  /** On the driver. */
  public PythonModel(Declaration declared, PythonUDF udf) {
    this.id = declared.id();
    this.name = declared.name();
    this.isNamed = declared.isNamed();
    this.batchSize = declared.batchSize();
    this.returns = udf.dataType();
    this.function = udf.func();
    this.session =
        JobArtifactSet.getCurrentJobArtifactState().map(JobArtifactState::uuid).getOrElse(() -> "");
  }

  public String name() {
    return name;
  }

  /** What a resumed write compares. Without a name, a model is the same only as itself. */
  public String identity() {
    return isNamed ? name : id;
  }

  public DataType returns() {
    return returns;
  }

  /** For this thread's task. */
  public Worker start(@Nullable ToTensor made, @Nullable Device card) {
    SQLConf conf = SQLConf.get();
    TaskContext task = TaskContext.get();
    Model.Terms terms =
        new Model.Terms(
            id, name, batchSize, Setting.modelTimeout(conf), Setting.MODEL_ZERO_COPY.isOn(conf));
    List<String> gpus = task == null ? List.of() : Assignment.addresses(task.resourcesJMap());
    return new ModelWorker(
        new OnExecutor(terms, SparkEnv.get(), gpus), made, card, new SparksTask(task));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof PythonModel that && id.equals(that.id);
  }

  @Override
  public int hashCode() {
    return id.hashCode();
  }

  @Override
  public String toString() {
    return name;
  }

  private record SparksTask(@Nullable TaskContext context) implements ModelWorker.Task {
    @Override
    public boolean isCancelled() {
      return context != null && context.isInterrupted();
    }

    @Override
    public boolean isOver() {
      return context == null || context.isCompleted();
    }
  }

  private final class OnExecutor implements Model {
    private final Terms terms;
    private final SparkEnv spark;
    private final List<String> gpus;

    OnExecutor(Terms terms, SparkEnv spark, List<String> gpus) {
      this.terms = terms;
      this.spark = spark;
      this.gpus = gpus;
    }

    @Override
    public Terms terms() {
      return terms;
    }

    @Override
    public ProcessBuilder python(@Nullable Device card) {
      ProcessBuilder python = new ProcessBuilder(function.pythonExec());
      Map<String, String> environment = python.environment();
      String inherited = environment.getOrDefault("PYTHONPATH", "");
      environment.putAll(function.envVars());
      environment.put(
          "PYTHONPATH",
          Stream.of(
                  PythonUtils.sparkPythonPath(),
                  function.envVars().getOrDefault("PYTHONPATH", ""),
                  inherited)
              .filter(part -> !part.isEmpty())
              .collect(Collectors.joining(File.pathSeparator)));
      if (spark.conf().contains("spark.executor.cores")) {
        environment.putIfAbsent("OMP_NUM_THREADS", spark.conf().get("spark.executor.cores"));
      }
      // Where OpenCL has found the card, the process is told that one instead.
      if (card == null && !gpus.isEmpty()) {
        environment.putIfAbsent("CUDA_DEVICE_ORDER", "PCI_BUS_ID");
        environment.putIfAbsent("CUDA_VISIBLE_DEVICES", String.join(",", gpus));
      }
      return python;
    }

    @Override
    public Map<String, String> modules() {
      Map<String, String> modules = new LinkedHashMap<>();
      for (String module : List.of("ocellus_results", "ocellus_udf")) {
        modules.put(module, Model.source(PythonModel.class, module));
      }
      return modules;
    }

    @Override
    public List<byte[]> messages() throws IOException {
      File all = new File(SparkFiles.getRootDirectory()).getAbsoluteFile();
      File own = new File(all, session);
      Map<String, Object> settings =
          Map.of(
              "version", function.pythonVer(),
              "folder", (own.isDirectory() ? own : all).toString(),
              "includes", function.pythonIncludes(),
              "broadcasts", function.broadcastVars().stream().map(Broadcast::id).toList());
      List<byte[]> messages = new ArrayList<>();
      messages.add(new ObjectMapper().writeValueAsBytes(settings));
      messages.add(Declaration.command(function, Integer.MAX_VALUE));
      for (Broadcast<PythonBroadcast> broadcast : function.broadcastVars()) {
        try (InputStream pickle = Declaration.open(broadcast)) {
          messages.add(pickle.readAllBytes());
        }
      }
      return messages;
    }

    @Override
    public @Nullable Object[] results(ByteBuffer bytes, int rows) {
      return ResultColumns.read(bytes, returns, rows);
    }

    @Override
    public boolean isOver() {
      return spark.isStopped();
    }
  }
}
