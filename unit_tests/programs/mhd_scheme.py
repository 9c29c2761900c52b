"""The MHD scheme in NumPy, written for plainness and sharing nothing with the C++.

A state is an array [variable, z, y, x] of primitives with two ghost layers on each active axis.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

NAMES = ("ro", "vx", "vy", "vz", "bx", "by", "bz", "ei", "ph")
GHOSTS = 2


def conserved(q):
    ro, v, b = q[0], q[1:4], q[4:7]
    energy = ro * q[7] + ro * (v**2).sum(0) / 2 + (b**2).sum(0) / (8 * np.pi)
    return np.array([ro, *(ro * v), *b, energy, q[8]])


def primitive(u):
    ro, v, b = u[0], u[1:4] / u[0], u[4:7]
    ei = (u[7] - ro * (v**2).sum(0) / 2 - (b**2).sum(0) / (8 * np.pi)) / ro
    return np.array([ro, *v, *b, ei, u[8]])


def stacked(snapshot):
    return np.array([snapshot[name] for name in NAMES], dtype=float)


def at(f, axis, offset):
    """f[i + offset] along x, y or z; wrong only in the ghosts."""
    return np.roll(f, -offset, axis=-1 - axis)


def minmod(*slopes):
    least, most = np.min(slopes, axis=0), np.max(slopes, axis=0)
    return np.where(least > 0, least, np.where(most < 0, most, 0))


@dataclass
class Scheme:
    size: tuple
    low: tuple
    high: tuple
    #: For x, y and z: periodic, mirror, reflect or fixed.
    rules: tuple
    gamma: float
    cfl: float = 0.5
    ep: float = 1
    fh: float = 1
    #: Of the sound, flow and Alfven speeds.
    weights: tuple = (1, 1, 1)
    acceleration: np.ndarray | None = None
    heating: np.ndarray | float = 0
    routine: Callable = lambda q: q
    limits_step: np.ndarray | bool = True

    def __post_init__(self):
        self.active = [d for d in range(3) if self.size[d] > 1]
        self.spacing = [(self.high[d] - self.low[d]) / self.size[d] for d in range(3)]
        self.h = min(self.spacing[d] for d in self.active)
        ghosts = [GHOSTS * (d in self.active) for d in range(3)]
        lines = [
            self.low[d] + (np.arange(-ghosts[d], self.size[d] + ghosts[d]) + 0.5) * self.spacing[d] for d in range(3)
        ]
        self.x = np.array(np.meshgrid(*lines[::-1], indexing="ij")[::-1])
        self.interior = (..., *(slice(ghosts[d], ghosts[d] + self.size[d]) for d in (2, 1, 0)))

    def with_boundaries(self, q, before):
        q = q.copy()
        for d in self.active:
            line, old = np.moveaxis(q, -1 - d, 0), np.moveaxis(before, -1 - d, 0)
            sign = np.ones((9, 1, 1))
            sign[[1 + d, 4 + d]] = -1 if self.rules[d] == "reflect" else 1
            if self.rules[d] == "periodic":
                line[:2], line[-2:] = line[-4:-2], line[2:4]
            elif self.rules[d] == "fixed":
                line[:2], line[-2:] = old[:2], old[-2:]
            else:
                line[:2], line[-2:] = sign * line[3:1:-1], sign * line[-3:-5:-1]
        return self.routine(q)

    def speed(self, q, weights=(1, 1, 1)):
        sound = np.sqrt(self.gamma * (self.gamma - 1) * q[7])
        alfven = np.sqrt((q[4:7] ** 2).sum(0) / (4 * np.pi * q[0]))
        return weights[0] * sound + weights[1] * np.sqrt((q[1:4] ** 2).sum(0)) + weights[2] * alfven

    def flux(self, q, d, cleaning):
        ro, v, b, ei, ph = q[0], q[1:4], q[4:7], q[7], q[8]
        p, b2 = (self.gamma - 1) * ro * ei, (b**2).sum(0)
        momentum = ro * v * v[d] - b * b[d] / (4 * np.pi)
        momentum[d] += p + b2 / (8 * np.pi)
        induction = v[d] * b - v * b[d]
        induction[d] += ph
        energy = (ro * ei + p + ro * (v**2).sum(0) / 2 + b2 / (4 * np.pi)) * v[d] - (v * b).sum(0) * b[d] / (4 * np.pi)
        return np.array([ro * v[d], *momentum, *induction, energy, cleaning**2 * b[d]])

    def rate(self, q, cleaning):
        rate = np.zeros_like(q)
        for d in self.active:
            f = self.flux(q, d, cleaning)
            rate -= (-at(f, d, 2) + 8 * at(f, d, 1) - 8 * at(f, d, -1) + at(f, d, -2)) / (12 * self.spacing[d])
        if self.acceleration is not None:
            rate[1:4] += q[0] * self.acceleration
            rate[7] += q[0] * (q[1:4] * self.acceleration).sum(0)
        rate[7] += self.heating
        return rate

    def viscous_flux(self, q, c, d):
        u = conserved(q)
        u[7] = q[0] * q[7]
        delta = at(u, d, 1) - u
        slope = minmod(self.ep * at(delta, d, -1), self.ep * delta, (at(u, d, 1) - at(u, d, -1)) / 2)
        jump = (at(u, d, 1) - at(slope, d, 1) / 2) - (u + slope / 2)
        ratio = np.minimum(1, jump / np.where(delta < 0, np.minimum(delta, -1e-20), np.maximum(delta, 1e-20)))
        phi = np.where(ratio > 0, np.maximum(0, 1 + self.fh * (ratio - 1)), 0)
        return -(c + at(c, d, 1)) / 4 * phi * jump

    def step(self, start, longest):
        full = self.cfl * self.h / (self.speed(start) * self.limits_step)[self.interior].max()
        dt = min(full, longest)
        q = start
        for alpha in (1 / 4, 1 / 3, 1 / 2, 1):
            u = conserved(start) + alpha * dt * self.rate(q, 0.8 * self.cfl * self.h / full)
            u[8] *= np.exp(-alpha * dt / (2 * full))
            q = self.with_boundaries(primitive(u), start)
        c = self.speed(q, self.weights)
        for d in range(3):
            if d in self.active:
                g = self.viscous_flux(q, c, d)
                q = primitive(conserved(q) - dt / self.spacing[d] * (g - at(g, d, -1)))
            q = self.with_boundaries(q, start)
        return q, dt

    def evolve(self, q, tend):
        """The interior at `tend`, and the number of steps taken."""
        q, time, steps = self.with_boundaries(q, q), 0.0, 0
        while time < tend:
            q, dt = self.step(q, tend - time)
            time, steps = (tend if dt == tend - time else time + dt), steps + 1
        return q[self.interior], steps
