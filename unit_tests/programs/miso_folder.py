"""MISO's output format, read and written apart from Dashi's own code for it."""

import itertools
from pathlib import Path

import numpy as np
import yaml

NAMES = ("ro", "vx", "vy", "vz", "bx", "by", "bz", "ei", "ph")


def grid_section(size) -> dict:
    """The unit cube."""
    return {
        **{f"{index}_size": cells for index, cells in zip("ijk", size, strict=True)},
        **{f"{axis}_{face}": value for axis in "xyz" for face, value in (("min", 0.0), ("max", 1.0))},
    }


def write(folder: Path, values: np.ndarray, parts, dtype: str, margin: int = 2) -> None:
    """Writes values[variable, x, y, z] as snapshot 3, at time 0.25 and step 17. Ghosts are NaN; ranks run backwards."""
    config = {
        "io": {"time_save_dir": "t/", "mpi_save_dir": "ranks/", "mhd_save_dir": "state/", "n_output_digits": 4},
        "grid": {**grid_section(values.shape[1:]), "margin": margin},
        "mpi": {f"{axis}_procs": count for axis, count in zip("xyz", parts, strict=True)},
        "data_type": {"Endian": "little" if dtype[0] == "<" else "big"},
    }
    for name in ("t", "ranks", "state"):
        (folder / name).mkdir(parents=True)
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    (folder / "t/n_output.txt").write_text("3\n")
    (folder / "t/time.0003.txt").write_text("0.25\n3\n17\n")
    table = "rank,x,y,z\n"
    for rank, place in enumerate(reversed(list(itertools.product(*map(range, parts))))):
        table += "{},{},{},{}\n".format(rank, *place)
        block = values
        for axis in range(3):
            block = np.split(block, parts[axis], axis + 1)[place[axis]]
        ghosts = [(0, 0)] + [(margin, margin) if cells > 1 else (0, 0) for cells in values.shape[1:]]
        block = np.pad(block, ghosts, constant_values=np.nan).astype(dtype)
        header = np.array(block.itemsize, dtype[0] + "u4")
        (folder / f"state/mhd.0003.{rank:04}.bin").write_bytes(header.tobytes() + block.tobytes())
    (folder / "ranks/coords.csv").write_text(table)


def read_single_block(folder: Path, number: int) -> np.ndarray:
    """[variable, x, y, z], ghosts included."""
    grid = yaml.safe_load((folder / "config.yaml").read_text())["grid"]
    shape = [cells + 2 * grid["margin"] * (cells > 1) for cells in (grid[f"{index}_size"] for index in "ijk")]
    return read_reals(folder / f"mhd/mhd.{number:08}.00000000.bin").reshape(len(NAMES), *shape)


def read_reals(path: Path) -> np.ndarray:
    return np.fromfile(path, f"f{np.fromfile(path, 'u4', 1)[0]}", offset=4)
