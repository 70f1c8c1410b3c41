"""Products of spectral-norm balls: projecting on one, and minimising a quadratic over one."""

import math
from typing import Any

import numpy as np
from scipy.linalg.lapack import dposv

from .._clarabel import cp
from .._inputs import Array
from ..domains.base import Domain

MAX_NEWTON_STEPS = 300


class SpectralBalls(Domain):
    """Stacks of matrices with ‖blocks[s]‖₂ ≤ bounds[s], flattened."""

    def __init__(self, shape: tuple[int, int, int], bounds: Array) -> None:
        self.shape, self._bounds, self.dim = shape, bounds, math.prod(shape)
        self.D = min(shape[1:]) * float(bounds @ bounds) / 2

    def constraints(self, x: Any) -> list[Any]:
        length = self.shape[0]
        rows = x.reshape((length, self.dim // length), order="C") / self._bounds[:, None]
        if 1 in self.shape[1:]:  # a vector's spectral norm is its length, which needs no SDP
            return [cp.norm(rows, 2, axis=1) <= 1]
        blocks = (rows[s].reshape(self.shape[1:], order="C") for s in range(length))
        return [cp.sigma_max(block) <= 1 for block in blocks]

    def _plainly_contains(self, x: Array) -> bool:
        return math.hypot(*x.tolist()) <= min(self._bounds.tolist())

    def projection(self, point: Array) -> Array:
        blocks = point.reshape(self.shape)
        inside = clip(blocks, self._bounds)
        return point if inside is blocks else inside.ravel()

    def minimise_linear(self, gradient: Array) -> Array:
        left, sizes, right = np.linalg.svd(gradient.reshape(self.shape), full_matrices=False)
        return -((left * (self._bounds[:, None] * (sizes > 0))[:, None]) @ right).ravel()

    def minimise_quadratic(self, hessian: Array, gradient: Array) -> Array | None:
        return minimise_on_balls(hessian, gradient, self.shape, self._bounds)


def clip(blocks: Array, bounds: Array) -> Array:
    """The nearest stack of matrices with ‖blocks[s]‖₂ ≤ bounds[s]: `blocks` itself if inside."""
    # The Frobenius norm is cheap, and is at least the spectral norm.
    if (np.einsum("sij,sij->s", blocks, blocks) <= bounds * bounds).all():
        return blocks
    left, sizes, right = np.linalg.svd(blocks, full_matrices=False)
    if (sizes[:, 0] <= bounds).all():
        return blocks
    return (left * np.minimum(sizes, bounds[:, None])[:, None]) @ right


def minimise_on_balls(
    hessian: Array, gradient: Array, shape: tuple[int, int, int], bounds: Array
) -> Array | None:
    """A minimiser of x'Hx/2 + <gradient, x>, or None if none could be certified."""
    _, x, failed = dposv(hessian, -gradient)
    if not failed and math.hypot(*x.tolist()) <= min(bounds.tolist()):
        return x  # the usual case, decided cheaply
    if not gradient.any():
        return np.zeros_like(gradient)
    blocks = x.reshape(shape)
    if failed or not abs(x).max() < 1e100:
        blocks = np.zeros(shape)
    elif (inside := clip(blocks, bounds)) is blocks:
        return x
    else:
        blocks = inside
    unit = np.repeat(bounds, shape[1] * shape[2])  # x = unit · y, with y in balls of radius 1
    H, g = unit[:, None] * hessian * unit, unit * gradient
    scale = max(H.max(), abs(g).max())
    y = _on_unit_balls(H / scale, g / scale, blocks.ravel() / unit, shape)
    return None if y is None else unit * y


def _on_unit_balls(H: Array, g: Array, x: Array, shape: tuple[int, int, int]) -> Array | None:
    """The augmented Lagrangian method, with Newton steps on each subproblem.

    A subproblem adds stiffness/2 times the squared distance from x + shift to the balls.
    """
    balls, size = SpectralBalls(shape, np.ones(shape[0])), shape[1] * shape[2]
    block_scale = (H.diagonal() + abs(g)).reshape(-1, size).max(axis=1) + 1e-200
    natural = np.repeat(block_scale, size)
    stiffness, shift = natural.copy(), np.zeros_like(x)

    def at(x: Array) -> tuple[float, Array, "_Excess"]:
        excess, slope = _Excess((x + shift).reshape(shape)), H.dot(x) + g
        force = stiffness * excess.value
        return (x.dot(slope + g) + force.dot(excess.value)) / 2, slope + force, excess

    value, slope, excess = at(x)
    for _ in range(MAX_NEWTON_STEPS):
        residual = np.linalg.norm(slope / natural)
        matrix = H + np.diag(natural * (1e-15 * len(x) + 0.01 * residual))  # H may be singular
        for s, block in zip(*excess.derivative()):
            rows = slice(s * size, (s + 1) * size)
            matrix[rows, rows] += stiffness[s * size] * block
        _, step, failed = dposv(matrix, -slope)
        if failed:
            return None
        for _ in range(50):
            trial = at(x + step)
            # Near the end, values differ by rounding only, and the slope has to decide.
            if trial[0] <= value + 1e-4 * slope.dot(step) or abs(trial[1].dot(step)) <= (
                -0.1 * slope.dot(step)
            ):
                break
            step /= 3
        x, (value, slope, excess) = x + step, trial
        miss = shift - excess.value  # from x to the feasible candidate
        if np.linalg.norm(slope / natural) <= max(float(np.linalg.norm(miss)), 1e-10):
            candidate = balls.projection(x + miss)
            if balls.confirmed(H, g, candidate) is not None:
                return candidate
            growth = 10.0 if stiffness[0] < 1e4 * natural[0] else 1.0
            stiffness, shift = growth * stiffness, excess.value / growth
            value, slope, excess = at(x)
    return None


class _Excess:
    """Z minus its projection on the unit balls, U (Σ - 1)₊ V', and the derivative of that map."""

    def __init__(self, blocks: Array) -> None:
        self._left, self._sizes, self._right = np.linalg.svd(blocks, full_matrices=False)
        self._over = np.maximum(self._sizes - 1, 0)
        self.value = ((self._left * self._over[:, None]) @ self._right).ravel()

    def derivative(self) -> tuple[list[int], Array]:
        """The blocks that lie outside, and for each the Jacobian on its flattened entries."""
        (outside,) = np.nonzero(self._over[:, 0])
        U, Vt = self._left[outside], self._right[outside]
        s, e = self._sizes[outside, :, None], self._over[outside, :, None]
        (count, m, k), n = U.shape, Vt.shape[2]
        # In the singular bases, the symmetric and skew parts of a change are scaled entrywise by
        # divided differences. Its part outside those bases is scaled by e/s.
        apart = s - s.mT
        tied = abs(apart) < 1e-12
        symmetric = np.where(tied, e + e.mT > 0, (e - e.mT) / np.where(tied, 1, apart))
        skew = (e + e.mT) / np.maximum(s + s.mT, 1)
        basis = np.einsum("bpi,bjq->bpqij", U, Vt).reshape(count, m * n, k, k)
        scaled = ((symmetric + skew)[:, None] * basis + (symmetric - skew)[:, None] * basis.mT) / 2
        flat = (count, m * n, k * k)
        jacobian = scaled.reshape(flat) @ basis.reshape(flat).mT
        ratio = e / np.maximum(s, 1)
        if m < n:
            rows, columns = U @ (ratio * U.mT), np.eye(n) - Vt.mT @ Vt
        else:
            rows, columns = np.eye(m) - U @ U.mT, Vt.mT @ (ratio * Vt)
        jacobian += np.einsum("bpr,bqs->bpqrs", rows, columns).reshape(jacobian.shape)
        return outside.tolist(), jacobian
