"""What the check notebooks share: a throwaway home, and a way to run commands in it."""

import io
import signal
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout, suppress
from multiprocessing.util import Finalize
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Timer

import psutil
from huggingface_hub import constants
from pytest import MonkeyPatch

from lite_temporalvit import progress
from lite_temporalvit.cli import main

_LONGEST_SECONDS = 1500
_MAIN = "from lite_temporalvit.cli import main; main()"
PAPER_EXTRA = ["torch", "timm", "pandas", "IPython", "scipy", "safetensors", "pooch", "matplotlib"]


def _hear_interrupts():
    """Under `nohup` or `&`, Ctrl-C is ignored, and a child would inherit that."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def _kill(process):
    if process.poll() is None:
        with suppress(psutil.Error):
            for child in psutil.Process(process.pid).children(recursive=True):
                child.kill()
        process.kill()


class Sandbox:
    """An empty folder that holds the run store and the data, with downloads forbidden."""

    def __init__(self):
        self._scratch, self.patch = TemporaryDirectory(), MonkeyPatch()
        self.path = Path(self._scratch.name)
        self.patch.setenv("LTVIT_CACHE", str(self.path / "cache"))
        self.patch.setenv("LTVIT_DATA", str(self.path / "data"))
        self.patch.setenv("LTVIT_OFFLINE", "1")
        self.use_hub_cache(self.path / "hub")
        self.patch.setattr(progress, "_in_notebook", lambda: False)
        self._processes = []
        # A failed check never reaches `close`, and nbdev_test's workers run no atexit handlers.
        Finalize(self, self.close, exitpriority=0)

    def use_hub_cache(self, folder):
        self.patch.setenv("HF_HUB_CACHE", str(folder))
        self.patch.setattr(constants, "HF_HUB_CACHE", str(folder))

    def python(self, *arguments, fails=False):
        command = [sys.executable, *map(str, arguments)]
        result = subprocess.run(
            command, cwd=self.path, capture_output=True, text=True, timeout=_LONGEST_SECONDS
        )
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
        """A process that is killed when the sandbox closes, or if a check hangs on it."""
        process = subprocess.Popen(
            [*map(str, command)], cwd=self.path, preexec_fn=_hear_interrupts, **options
        )
        watchdog = Timer(_LONGEST_SECONDS / 3, _kill, [process])
        watchdog.daemon = True
        watchdog.start()
        self._processes.append(process)
        return process

    def start(self, *arguments, **options):
        """The command line, left running."""
        command = [sys.executable, "-c", _MAIN, *arguments]
        return self.spawn(command, **{"stdout": subprocess.PIPE, "text": True} | options)

    def close(self):
        """nbdev_test runs its next notebook in the same process."""
        for process in self._processes:
            _kill(process)
        self.patch.undo()
        self._scratch.cleanup()
