"""What the check notebooks share: a throwaway home, and a way to run commands in it."""

import io
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from pytest import MonkeyPatch

from lite_temporalvit.cli import main

_MAIN = "from lite_temporalvit.cli import main; main()"
PAPER_EXTRA = "torch pandas IPython onnx scipy safetensors filelock tqdm pooch matplotlib".split()  # noqa: SIM905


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
        self._processes = []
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
        return self.python("-c", f"{hide}; {_MAIN}", *arguments, fails=fails)

    def run(self, *arguments):
        """The command line's output, from this process, which is quicker. Errors go to `said`."""
        with redirect_stdout(io.StringIO()) as output, redirect_stderr(io.StringIO()) as errors:
            main([str(each) for each in arguments])
        self.said = errors.getvalue()
        return output.getvalue()

    def spawn(self, command, **options):
        """A process that is killed, at the latest, when the sandbox closes."""
        self._processes.append(subprocess.Popen([*map(str, command)], cwd=self.path, **options))
        return self._processes[-1]

    def start(self, *arguments, **options):
        """The command line, left running."""
        command = [sys.executable, "-c", _MAIN, *arguments]
        return self.spawn(command, **{"stdout": subprocess.PIPE, "text": True} | options)

    def close(self):
        """nbdev_test runs its next notebook in the same process."""
        for process in self._processes:
            process.kill()
        self.patch.undo()
        torch.set_num_threads(self._threads)
        self._scratch.cleanup()
