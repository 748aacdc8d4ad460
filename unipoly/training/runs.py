"""What resumable jobs share: checked settings, and an output folder that appears only when it is complete."""

import json
import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from unipoly.errors import UnipolyError
from unipoly.models.devices import is_out_of_memory
from unipoly.support.files import patiently

logger = logging.getLogger(__name__)


@contextmanager
def resumable_if_memory_ends() -> Iterator[None]:
    """Say how a job goes on if it does not fit on its device at all. The device is no part of a run's settings."""
    try:
        yield
    except RuntimeError as error:
        if not is_out_of_memory(error):
            raise
        raise UnipolyError(
            "The device ran out of memory. The run is kept up to its last checkpoint: add --resume, once memory is "
            "free or with another --device. Or start afresh with a smaller --batch-size."
        ) from error


class Run:
    """A job's folders. It works in ``<output>.partial`` and writes ``result`` there, which then becomes ``output``.

    Making one writes nothing, and refuses an ``output`` that is in use.
    """

    def __init__(self, output: str | Path, resume: bool) -> None:
        self.output = Path(output).expanduser().resolve()
        if self.output.is_file() or (self.output.exists() and any(self.output.iterdir())):
            raise UnipolyError(f"{self.output} is already in use. Give a new or empty folder as --output.")
        self.work = self.output.with_name(f"{self.output.name}.partial")
        self.result = self.work / "result"
        self.checkpoint = self.work / "checkpoint.safetensors"
        if self.work.exists() and not resume:
            raise UnipolyError(f"{self.work} holds an unfinished run. Add --resume to go on with it, or delete it.")
        if resume and not self.work.exists():
            logger.info("There is no unfinished run in %s, so this one starts from the beginning.", self.work)

    def claim(self, settings: dict[str, Any]) -> None:
        """Record the job's settings, or check them against those of the run being resumed."""
        path = self.work / "settings.json"
        if not self.work.exists() or not any(self.work.iterdir()):
            self.work.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(settings, indent=1), encoding="utf-8")
            return
        earlier = json.loads(path.read_bytes()) if path.exists() else {}
        if changed := [name for name, value in settings.items() if earlier.get(name) != value]:
            raise UnipolyError(
                f"The run in {self.work} differs in: {', '.join(changed)}. "
                "Repeat its command, or choose another --output."
            )

    def publish(self) -> Path:
        """Move the result into place and delete the work."""
        if self.output.exists():
            self.output.rmdir()
        patiently(lambda: self.result.rename(self.output))
        shutil.rmtree(self.work)
        return self.output
