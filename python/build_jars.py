"""Builds both of the plugin's jars with Maven, and puts them into the wheel."""

from __future__ import annotations

import shutil
import subprocess
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.config import BuilderConfig
from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PROFILES = {"2.13": [], "2.12": ["-Pspark-3.5"]}


class JarsHook(BuildHookInterface[BuilderConfig]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        checkout = Path(self.root).parent
        maven = shutil.which("mvn")
        if maven is None:
            raise RuntimeError("Building spark-webgpu needs Maven and JDK 17, and there is no mvn on the PATH.")
        build = [maven, "--batch-mode", "--quiet", "package", "-Dmaven.test.skip", "--projects=plugin", "--also-make"]
        for scala, profile in PROFILES.items():
            subprocess.run(build + profile, cwd=checkout, check=True)
            jar = checkout / "plugin" / "target" / f"spark-webgpu_{scala}-{self.metadata.version}.jar"
            build_data["force_include"][str(jar)] = f"spark_webgpu/jars/{jar.name}"
        # The jars hold the native library of this platform.
        build_data["tag"] = "py3-none-" + sysconfig.get_platform().replace("-", "_").replace(".", "_")
