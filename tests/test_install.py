"""What `make setup` and environment.yml must leave in the environment."""

import json
import sys
from pathlib import Path

from project import ROOT


def test_the_kernel_that_the_notebooks_name_is_installed():
    notebooks = (json.loads(path.read_bytes()) for path in ROOT.glob("notebooks/*.ipynb"))
    [name] = {notebook["metadata"]["kernelspec"]["name"] for notebook in notebooks}
    assert Path(sys.prefix, "share/jupyter/kernels", name, "kernel.json").is_file()
