import shutil
import subprocess
import sys
from pathlib import Path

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
    (common / "user.py").write_text(KERNEL)

    def called(value):
        (common / "constant.py").write_text(f"VALUE = {value}\n")
        return subprocess.check_output([sys.executable, "-B", "-c", CALL], cwd=tmp_path, text=True)

    assert [called(1), called(1), called(2)] == ["1 0\n", "1 1\n", "2 0\n"]
