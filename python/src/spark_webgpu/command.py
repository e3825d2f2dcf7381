"""The command spark-webgpu, which runs the jar's command line with the installed Spark."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys

from spark_webgpu.installation import jar, spark_home


def main() -> int:
    if sys.argv[1:] == ["jar"]:
        print(jar())
        return 0
    java_home = os.environ.get("JAVA_HOME")
    java = shutil.which("java", path=os.path.join(java_home, "bin") if java_home else None)
    if java is None:
        print("spark-webgpu needs Java 17 or later. Put it on the PATH, or set JAVA_HOME.", file=sys.stderr)
        return 2
    home = spark_home()
    environment = {**os.environ, **({"SPARK_HOME": str(home)} if home else {})}
    return subprocess.run([java, "-jar", str(jar()), *sys.argv[1:]], env=environment, check=False).returncode
