import io
import os
import shutil
import subprocess
import sys
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np
import pytest

from bgswitch.common.jit import kernel

KERNEL = """
from bgswitch.common.jit import kernel
from bgswitch.common.constant import VALUE

@kernel
def value():
    return VALUE
"""
CALL = "from bgswitch.common.user import value; print(value(), len(value.stats.cache_hits))"


def test_a_cached_kernel_is_compiled_anew_when_another_file_changes(tmp_path):
    common = tmp_path / "bgswitch" / "common"
    shutil.copytree(Path(__file__).parents[2] / "common", common)
    (common.parent / "__init__.py").touch()
    (common / "user.py").write_text(KERNEL)

    def called(value):
        (common / "constant.py").write_text(f"VALUE = {value}\n")
        return subprocess.check_output([sys.executable, "-B", "-c", CALL], cwd=tmp_path, text=True)

    assert [called(1), called(1), called(2)] == ["1 0\n", "1 1\n", "2 0\n"]


def test_a_cache_that_cannot_be_written_costs_only_time(tmp_path):
    pytest.importorskip("resource")
    (tmp_path / "mine.py").write_text("def double(x):\n    return 2 * x\n")
    code = """
import resource, mine
from bgswitch.common.jit import callback, kernel
resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))  # as on a full disk
double = kernel(mine.double)
print(double(1), double(1.5), callback(mine.double, "int64(int64)").ctypes(2))
"""
    printed = subprocess.check_output([sys.executable, "-B", "-c", code], cwd=tmp_path, text=True)
    assert printed == "2 3.0 4\n"


def test_a_users_kernel_may_make_arrays():
    @kernel
    def doubled(values):
        return np.concatenate((values, values))

    assert doubled(np.ones(2)).tolist() == [1] * 4


def test_selectors_run_as_plain_python():
    code = """
from bgswitch.selection import make_selector, reaction_times
for name, noise in ("basal-ganglia-2001", 0.01), ("diffusion", 1.0):
    print(*reaction_times(make_selector(name, noise=noise), [1, 0], seed=0)["rt"])
"""
    plain = {**os.environ, "NUMBA_DISABLE_JIT": "1"}
    command = [sys.executable, "-W", "error", "-c", code]
    with redirect_stdout(io.StringIO()) as compiled:
        exec(code)
    assert subprocess.check_output(command, env=plain, text=True) == compiled.getvalue()
