"""What pictures call the variables."""

from dashi.snapshot import AXES

_PAIRS = ("xx", "xy", "xz", "yy", "yz", "zz")

_LABELS = {
    "ro": r"density $\rho$",
    "density": r"density $\rho$",
    "ei": "specific internal energy $e$",
    "ph": r"cleaning scalar $\psi$",
    "pressure": "pressure $p$",
    "speed": "speed $|v|$",
    "field_strength": "field strength $|B|$",
    "magnetic_pressure": r"magnetic pressure $B^2/8\pi$",
    "plasma_beta": r"plasma $\beta$",
    "sound_speed": "sound speed $c_s$",
    "alfven_speed": "Alfvén speed $c_A$",
    "mach": "Mach number",
    **{f"v{axis}": f"velocity $v_{axis}$" for axis in AXES},
    **{f"b{axis}": f"magnetic field $B_{axis}$" for axis in AXES},
    "W": "conformal factor $W$",
    "K": "mean curvature $K$",
    "alpha": r"lapse $\alpha$",
    **{f"gt_{ij}": rf"conformal metric $\tilde\gamma_{{{ij}}}$" for ij in _PAIRS},
    **{f"At_{ij}": rf"traceless curvature $\tilde A_{{{ij}}}$" for ij in _PAIRS},
    **{f"Gt_{axis}": rf"connection $\tilde\Gamma^{axis}$" for axis in AXES},
    **{f"beta_{axis}": rf"shift $\beta^{axis}$" for axis in AXES},
    **{f"B_{axis}": f"shift driver $B^{axis}$" for axis in AXES},
    **{axis: f"${axis}$" for axis in AXES},
    "time": "time $t$",
}


def plain(text: str) -> str:
    """Keeps Matplotlib from reading a user's text as a formula."""
    return text.replace("$", r"\$")


def label(name: str) -> str:
    return _LABELS.get(name, plain(name))
