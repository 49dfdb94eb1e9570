"""The process that downloads a model. In the daemon, its buffers would stay for good.

It is given the repository, the revision and the files, and sends the share of the weights that it
has. However it ends, the files that are in the cache tell how it went.
"""

import json
import sys
from collections.abc import Sequence
from typing import Any

from huggingface_hub import errors, get_hf_file_metadata, hf_hub_download, hf_hub_url
from huggingface_hub.utils.tqdm import tqdm

from orrin.base.processes import Parent


def download(
    parent: Parent, repository: str, revision: str | None, wanted: Sequence[Sequence[str]]
) -> None:
    class Bar(tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"disable": True})  # type: ignore[no-untyped-call]

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            if self.total:
                parent.send(self.n / self.total)

    def exists(name: str) -> bool:
        """Offline this fails at once, where a download would keep trying."""
        try:
            get_hf_file_metadata(hf_hub_url(repository, name, revision=revision), token=False)
        except errors.EntryNotFoundError:
            return False
        return True

    for names in wanted:
        if (name := next(filter(exists, names), None)) is None:
            return
        bar = Bar if names is wanted[0] else None
        hf_hub_download(repository, name, revision=revision, token=False, tqdm_class=bar)


if __name__ == "__main__":
    orrin = Parent()
    download(orrin, *json.loads(sys.argv[1]))
