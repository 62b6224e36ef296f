"""Bundle the browser code whenever a wheel is built, since no bundle is committed."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BundleHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return  # the checkout's own `npm run build` does it
        if not shutil.which("npm"):
            raise RuntimeError("Building Cockpit needs npm, which comes with Node.js.")
        if not Path(self.root, "node_modules", "esbuild").exists():
            subprocess.run(["npm", "ci", "--ignore-scripts"], cwd=self.root, check=True)
        subprocess.run(["npm", "run", "build"], cwd=self.root, check=True)
