package io.ocellus.spark.cluster;

import io.ocellus.engine.EngineOptions;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.resource.ResourceInformation;

/** The GPUs that Spark has assigned. There are none in local mode, or without resource settings. */
public final class Assignment {
  private Assignment() {}

  /** The options, for this thread's task if it has one. */
  public static EngineOptions ofTask(EngineOptions options) {
    TaskContext task = TaskContext.get();
    return task == null
        ? options
        : options.at(
            addresses(task.resourcesJMap()),
            SparkEnv.get().conf().getInt("spark.executor.resource.gpu.amount", 0));
  }

  public static List<String> addresses(Map<String, ResourceInformation> resources) {
    ResourceInformation gpus = resources.get("gpu");
    return gpus == null ? List.of() : List.of(gpus.addresses());
  }
}
