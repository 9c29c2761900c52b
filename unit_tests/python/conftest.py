"""Output folders made to the documented layout, with values that tell the axes apart."""

from pathlib import Path

import h5py
import numpy as np
import pytest

CONFIG = """problem: test
grid: {{i_size: {}, j_size: {}, k_size: {}, x_min: 0, x_max: 2, y_min: -1, y_max: 1, z_min: 0, z_max: 3}}
domain: {{periodic: {{x: true, y: false, z: true}}}}
eos: {{gm: 1.5}}
floor: {{ro_floor: 1e-08}}
"""


def write_snapshot(path: Path, size: tuple[int, int, int], time: float, step: int) -> None:
    x, y, z = (
        low + (np.arange(n) + 0.5) * length / n for n, low, length in zip(size, (0, -1, 0), (2, 2, 3), strict=True)
    )
    ro = 20 + time + x + 10 * y[:, None] + 100 * z[:, None, None]
    uniform = {"vx": 1, "vy": -2, "vz": 2, "bx": 0, "by": 3, "bz": 4, "ei": 12, "ph": 0}
    with h5py.File(path, "w") as file:
        file.update(x=x, y=y, z=z, ro=ro, **{name: np.full_like(ro, value) for name, value in uniform.items()})
        file.attrs["spacing"] = np.divide((2, 2, 3), size)
        file.attrs.update(time=time, step=step, format_version=1, config=np.bytes_(CONFIG.format(*size)))


@pytest.fixture
def make_run(tmp_path: Path):
    """Writes snapshots at times 0, 0.5 and 1, with ro = 20 + t + x + 10 y + 100 z on [0, 2] x [-1, 1] x [0, 3]."""

    def make(size: tuple[int, int, int] = (4, 5, 6)) -> Path:
        folder = tmp_path / "run"
        folder.mkdir()
        for number in range(3):
            write_snapshot(folder / f"snapshot.{number:08}.h5", size, number / 2, 7 * number)
        (folder / "history.csv").write_text("step,time,mass,$odd^^$\n0,0,1,0\n7,0.5,2,nan\n14,1,4,1e-3\n")
        (folder / "profile_y.csv").write_text("step,time,y,ro\n0,0,-0.5,1\n0,0,0.5,2\n7,0.5,-0.5,3\n7,0.5,0.5,4\n")
        return folder

    return make
