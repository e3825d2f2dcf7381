# Spark with a Vulkan driver and the plugin. UNTRIED: this image has not been built or run.
# From the project's root: docker build --file examples/kubernetes/Dockerfile --tag IMAGE .
FROM spark:4.1.2-python3
USER root
# mesa-vulkan-drivers is for AMD and Intel. NVIDIA's container runtime mounts its own driver, which needs the other libraries.
RUN apt-get update && apt-get install --yes --no-install-recommends libvulkan1 mesa-vulkan-drivers libegl1 libxext6 \
  && rm -rf /var/lib/apt/lists/*
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility,graphics
# An executor discovers its GPU before it fetches a job's jars, so the plugin goes among Spark's own.
COPY plugin/target/spark-webgpu_2.13-0.1.0.jar /opt/spark/jars/
COPY examples/*.py /opt/spark-webgpu/examples/
USER spark
