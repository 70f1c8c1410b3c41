"""A user's convex function, written in cvxpy."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import Any, Self

import numpy as np

from .._clarabel import cp
from .._inputs import Array, Undefined, as_vector
from .python_function import Shape
from .subgradients import by_chain_rule, by_duality


class CvxpyFunction:
    """`function` takes a cvxpy expression of this shape to a convex scalar one.

    It is called once, here, so later changes to its data do nothing. The other arguments say in
    errors whose function it is, what it was given, and what it must be.
    """

    def __init__(
        self,
        function: Callable[[Any], Any],
        shape: Shape,
        owner: str,
        given: str,
        convex: str = "convex",
    ) -> None:
        name = f"{owner}'s function"
        self.shape, self.owner, self.name = shape, owner, name
        self._variable = variable = cp.Variable(shape, name="v")
        try:
            expression = function(variable)
        except (ValueError, IndexError, TypeError, RuntimeError) as error:
            raise ValueError(f"{name} failed on {given}: {error}") from error
        if not isinstance(expression, cp.Expression):
            expression = cp.Constant(as_vector(expression, f"the result of {name}"))
        if expression.size != 1:
            raise ValueError(f"{name} must return a scalar; got shape {expression.shape}")
        if expression.parameters() or any(v is not variable for v in expression.variables()):
            raise ValueError(f"{name} must bring no cvxpy variables or parameters of its own")
        for constant in expression.constants():
            values = constant.value
            if not np.isfinite(values.data if hasattr(values, "nnz") else values).all():
                raise ValueError(f"{name} must be finite, but holds NaN or inf")
        #: Arguments that cvxpy minimises over [0, ∞) only, yet evaluates anywhere.
        self._one_sided: list[Any] = []
        expression = self._two_sided(expression)
        if not expression.is_convex() or not all(a.is_affine() for a in self._one_sided):
            raise ValueError(
                f"{name} must be {convex} by cvxpy's rules (assumption A3): {expression}"
            )
        self._expression = expression if expression.ndim == 0 else cp.sum(expression)

    def __deepcopy__(self, memo: Any) -> Self:
        return self  # it never changes, and cvxpy's deep copies lose track of their variables

    def __getstate__(self) -> dict[str, Any]:
        return {k: v for k, v in vars(self).items() if k != "_domain"}

    def expression(self, flat: Any) -> Any:
        """The function of a flat cvxpy expression."""
        return self._expression.tree_copy({id(self._variable): flat.reshape(self.shape, order="C")})

    def value(self, point: Array) -> float:
        """The value at a flat point. Where the function is undefined, it is NaN or inf."""
        self._variable.save_value(point.reshape(self.shape))
        with np.errstate(all="ignore"):
            if any(np.max(rule.violation()) > 1e-12 for rule in self._domain):
                return math.nan
            return float(np.asarray(self._expression.value).item())

    def checked_value(self, point: Array) -> float:
        if not math.isfinite(value := self.value(point)):
            rules = " and ".join(map(str, self._domain))
            raise Undefined(
                f"{self.owner} must be finite, but is {value} "
                f"at {point.round(6)}" + (f"; cvxpy defines it where {rules:.200}" if rules else "")
            )
        return value

    def evaluate(self, point: Array) -> tuple[float, None]:
        """The value alone. The gradient is dear, so it is left until `tangent` is asked for it."""
        return self.checked_value(point), None

    def tangent(self, point: Array) -> tuple[float, Array]:
        """The value and a flat subgradient at a flat point."""
        value = self.checked_value(point)
        gradient = by_chain_rule(self._expression, self._variable)
        if gradient is None and (gradient := by_duality(self, point)) is None:
            raise Undefined(f"{self.name} must have a subgradient at {point.round(6)}")
        return value, gradient

    def one_sided(self, point: Array) -> Array:
        """The affine quantities that must not be negative, if cvxpy's minimum is to be right."""
        self._variable.save_value(point.reshape(self.shape))
        return np.concatenate([[], *(np.ravel(argument.value) for argument in self._one_sided)])

    @cached_property
    def _domain(self) -> list[Any]:
        return [rule for rule in self._expression.domain if rule.variables()]

    def _two_sided(self, node: Any) -> Any:
        """The expression with |y|^p for each even power y^p, which cvxpy may confine to y ≥ 0."""
        if not node.args or node.is_constant():
            return node
        arguments = [self._two_sided(argument) for argument in node.args]
        first = arguments[0]
        p = float(node.p.value) if isinstance(node, cp.Power) else 0.0
        if not first.is_nonneg():
            if p > 4 and p % 2 == 0:
                arguments[0] = cp.abs(first)
            elif isinstance(node, cp.xexp) or (p > 1 and p % 2 == 1):
                self._one_sided.append(first)
        unchanged = all(new is old for new, old in zip(arguments, node.args))
        return node if unchanged else node.copy(arguments)
