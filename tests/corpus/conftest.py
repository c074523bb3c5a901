import pytest

from litmine.corpus.documents import Reading
from litmine.corpus.readers import read_documents


@pytest.fixture
def read(tmp_path):
    def write_and_read(files, **reading):
        for name, content in files.items():
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_documents([tmp_path], Reading(**reading)))

    return write_and_read
