"""One run, as dashi-waves reports and draws it."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from dashi.derived import Array
from dashi.errors import DashiError
from dashi.waves.integration import resampled
from dashi.waves.ringdown import Ringdown
from dashi.waves.waveform import Mode, Waveform


@dataclass(frozen=True)
class Analysis:
    folder: Path
    waveform: Waveform
    mode: Mode
    fit_window: tuple[float, float]

    def ringdown(self) -> Ringdown:
        return self.waveform.ringdown(self.mode, self.fit_window)

    def report(self, reference: "Analysis") -> str:
        waveform = self.waveform
        peak_time, peak = waveform.peak(self.mode)
        lines = {
            "ADM mass": f"{waveform.mass:.6g}",
            "ADM angular momentum": _vector(waveform.angular_momentum),
            "radiated energy": f"{waveform.radiated_energy:.4g}",
            "radiated angular momentum": _vector(waveform.radiated_angular_momentum),
            "remnant mass": f"{waveform.remnant_mass:.5g}",
            "remnant spin": _vector(waveform.remnant_spin),
            "mode": f"l = {self.mode[0]}, m = {self.mode[1]}",
            "peak |r Psi4|": f"{peak:.4g} at t = {peak_time:.4g}",
        }
        try:
            fit, mass = self.ringdown(), waveform.remnant_mass
            lines["ringdown frequency"] = f"{fit.frequency:.4f} = {fit.frequency * mass:.4f} / remnant mass"
            lines["ringdown damping rate"] = f"{fit.damping:.4f} = {fit.damping * mass:.4f} / remnant mass"
            lines["ringdown misfit"] = f"{fit.misfit:.2%} from t = {fit.time[0]:.4g} to {fit.time[-1]:.4g}"
        except DashiError as error:
            lines["ringdown"] = f"none: {error}"
        if reference is not self:
            lines["difference in r Psi4"] = f"{self.difference(reference):.2%} of {reference.folder} (L2, unaligned)"
        title = f"{self.folder}: r = {waveform.radius:g}, to t = {waveform.time[-1]:.5g}, cutoff {waveform.cutoff:.3g}"
        return "\n".join([title, *(f"  {name:27}{text}" for name, text in lines.items())])

    @property
    def retarded_time(self) -> Array:
        return self.waveform.time - self.waveform.radius

    def difference(self, reference: "Analysis") -> float:
        """Between the two runs' modes, over the retarded times that both cover, as a share of the reference's."""
        time = reference.retarded_time
        shared = (self.retarded_time[0] <= time) & (time <= self.retarded_time[-1])
        theirs = reference.waveform.psi4[reference.mode][shared]
        mine = resampled(self.retarded_time, self.waveform.psi4[self.mode], time[shared])
        return float(np.linalg.norm(mine - theirs) / np.linalg.norm(theirs)) if theirs.any() else np.nan


def _vector(components: Array) -> str:
    # Adding 0 turns -0.0 into 0.0.
    return "(" + ", ".join(f"{component:.5f}" for component in np.round(components, 5) + 0) + ")"
