"""What the check notebooks share: a throwaway home, and a way to run commands in it."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from pytest import MonkeyPatch


class Sandbox:
    """An empty folder that holds the run store and the data, with downloads forbidden."""

    def __init__(self):
        self._scratch, self.patch = TemporaryDirectory(), MonkeyPatch()
        self.path = Path(self._scratch.name)
        self.patch.setenv("LTVIT_CACHE", str(self.path / "cache"))
        self.patch.setenv("LTVIT_DATA", str(self.path / "data"))
        self.patch.setenv("LTVIT_OFFLINE", "1")
        # nbdev_test already runs a notebook on each core.
        self.patch.setenv("OMP_NUM_THREADS", "1")
        self._threads = torch.get_num_threads()
        torch.set_num_threads(1)

    def python(self, *arguments, fails=False):
        command = [sys.executable, *map(str, arguments)]
        result = subprocess.run(command, cwd=self.path, capture_output=True, text=True)
        assert bool(result.returncode) == fails, result.stderr[-3000:]
        return result

    def ltvit(self, *arguments, without=(), fails=False):
        """Run the command line, as if the modules in `without` were not installed."""
        hide = f"import sys; sys.modules.update(dict.fromkeys({list(without)}))"
        program = f"{hide}; from lite_temporalvit.cli import main; main()"
        return self.python("-c", program, *arguments, fails=fails)

    def close(self):
        """nbdev_test runs its next notebook in the same process."""
        self.patch.undo()
        torch.set_num_threads(self._threads)
        self._scratch.cleanup()
