"""The Euclidean ball."""

import math
from typing import Any

import numpy as np

from .._clarabel import cp
from .._inputs import Array, as_count, as_real, norm, quiet_dot, row_norms
from .base import Domain, require_ordinary_size


class Ball(Domain):
    """The Euclidean ball about the origin.

    Parameters
    ----------
    dim : int
        The length of a decision.
    radius : float
        Between 1e-100 and 1e100.

    Examples
    --------
    >>> import ocolib as oco
    >>> oco.Ball(3, radius=2).D
    2.0
    """

    def __init__(self, dim: int, radius: float = 1.0) -> None:
        self.dim = as_count(dim, "dim")
        self.radius = as_real(radius, "radius", above=0)
        require_ordinary_size(self.radius, "radius")
        self.D = self.radius**2 / 2

    def __repr__(self) -> str:
        return f"Ball({self.dim}, radius={self.radius:g})"

    def constraints(self, x: Any) -> list[Any]:
        return [cp.norm(x / self.radius, 2) <= 1]

    def _plainly_contains(self, x: Array) -> bool:
        return float(quiet_dot(x, x)) <= self.D * (2 + 2e-12)

    def projection(self, point: Array) -> Array:
        length = norm(point)
        return point if length <= self.radius else point * (self.radius / length)

    def _leader(self, gradient: Array, weight: float) -> Array:
        if (length := norm(gradient)) <= weight * self.radius:
            return gradient / -weight
        return gradient * (-self.radius / length)

    def project_rows(self, points: Array) -> Array:
        return points * (self.radius / np.maximum(row_norms(points), self.radius)[:, None])

    def reach_from(self, point: Array) -> float:
        return self.radius + norm(point)

    def minimise_linear(self, gradient: Array) -> Array:
        return -gradient / (norm(gradient) or 1.0) * self.radius

    def minimise_quadratic(self, hessian: Array, gradient: Array) -> Array | None:
        # The minimiser is -(H + μ)⁻¹ g for the least μ ≥ 0 that puts it in the ball. 1/‖x(μ)‖ is
        # concave, so Newton's method climbs to that μ from below without overshooting.
        curvatures, axes = np.linalg.eigh(hessian)
        components = gradient @ axes
        scale = max(curvatures[-1], math.hypot(*components) / self.radius) or 1.0
        noise = 1e-15 * (abs(hessian).dot(abs(axes)) * abs(axes)).sum(axis=0)  # in each curvature
        curvatures = np.maximum(np.maximum(curvatures, noise) / scale, 1e-100)
        components = components / scale / self.radius
        shift = max(0.0, (abs(components) - curvatures).max())
        for _ in range(100):
            x = components / (curvatures + shift)
            length = math.sqrt(x @ x)
            if length <= 1 + 1e-14:
                break
            shift += (length - 1) * length**2 / (x @ (x / (curvatures + shift)))
        return self.confirmed(hessian, gradient, self.projection(-self.radius * (axes @ x)))
