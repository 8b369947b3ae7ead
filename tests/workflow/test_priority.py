import os
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from phototagger.workflow.priority import give_way


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has a niceness for each thread")
def test_only_the_calling_thread_gives_way():
    before = os.nice(0)
    with ThreadPoolExecutor(1) as thread:
        thread.submit(give_way).result()
        assert thread.submit(os.nice, 0).result() == min(before + 5, 19)
    assert os.nice(0) == before
