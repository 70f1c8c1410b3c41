"""Histories that are sequences of slots, newest first: what linear sequence dynamics share."""

import math
from abc import abstractmethod
from array import array

import numpy as np
from numpy.typing import ArrayLike

from .._inputs import Array, as_matrix, as_real, as_vector
from ..maps import CopiesMap, IdentityMap, Map, MatrixMap
from .base import Memory, Timeline
from .power_norms import p_norm


class SlotMemory(Memory):
    """Slot k of h_t holds A_{k-1} ⋯ A_0 x_{t-k}, and the norm is a weighted p-norm over slots."""

    block_size: int | None = None  # None where every A_k is a number, and so fits any dimension

    def __init__(self, p: float) -> None:
        self.p = as_real(p, "p", at_least=1)

    @property
    def has_scalar_blocks(self) -> bool:
        return self.block_size is None

    def norm(self, history: ArrayLike) -> float:
        slots = self._as_slots(history, "history")
        return p_norm(self._weights(len(slots)) * np.linalg.norm(slots, axis=1), self.p)

    def dual_norm(self, gradient: ArrayLike) -> float:
        slots = self._as_slots(gradient, "gradient")
        q = math.inf if self.p == 1 else self.p / (self.p - 1)
        return p_norm(np.linalg.norm(slots, axis=1) / self._weights(len(slots)), q)

    def shift(self, history: ArrayLike) -> Array:
        slots = self._as_slots(history, "history")
        moved = _apply(self._blocks(len(slots)), slots)
        return np.vstack([np.zeros_like(slots[0]), moved])[: self.length]

    def embed(self, decision: ArrayLike) -> Array:
        decision = as_vector(decision, "decision", self.block_size)
        history = np.zeros((self.length or 1, len(decision)))
        history[0] = decision
        return history

    def start(self, dim: int) -> Timeline:
        if self.block_size not in (None, dim):
            raise ValueError(
                f"the memory's blocks act on decisions of length {self.block_size}, "
                f"but the decisions have length {dim}"
            )
        return SlotTimeline(self, dim)

    def _as_slots(self, value: ArrayLike, name: str) -> Array:
        slots = as_matrix(value, name)
        if slots.shape[1] == 1 and self._reads_column_as_slot():
            slots = slots.T
        elif np.ndim(value) == 1 and len(slots) != self.length and self._layout_matters(len(slots)):
            raise ValueError(
                f"{name} is a flat vector, which could be one slot or {len(slots)} slots of one "
                f"number, and this memory's norm tells the two apart. Give it the shape "
                f"(1, {len(slots)}) for one slot, or ({len(slots)}, 1) for many"
            )
        if len(slots) > (self.length or math.inf) or self.block_size not in (None, slots.shape[1]):
            expected = f"({self.length or 'slots'}, {self.block_size or 'dim'})"
            raise ValueError(f"{name} must have shape {expected}; got {np.shape(value)}")
        return slots

    def _reads_column_as_slot(self) -> bool:
        """Whether a column can only be one slot, since n slots of one number do not fit."""
        return self.length == 1 or self.block_size not in (None, 1)

    def _layout_matters(self, n: int) -> bool:
        """Whether n numbers can have one norm as a row, and another as a column."""
        if n == 1 or self._reads_column_as_slot():
            return False
        return self.p != 2 or bool((self._weights(n) != 1).any())

    def _weights(self, n: int) -> Array:
        """ξ_0, …, ξ_{n-1}."""
        return np.ones(n)

    @abstractmethod
    def _blocks(self, n: int) -> Array:
        """A_0, …, A_{n-1}: numbers, or a stack of matrices."""

    def _products(self, n: int) -> Array:
        """A_{k-1} ⋯ A_0 for k < n."""
        blocks = self._blocks(n - 1)
        if blocks.ndim == 1:
            return np.concatenate([[1.0], np.cumprod(blocks)])
        products = [np.eye(blocks.shape[1])]
        for block in blocks:
            products.append(block @ products[-1])
        return np.array(products)


def _apply(operators: Array, slots: Array) -> Array:
    if operators.ndim == 1:
        return operators[:, None] * slots
    return np.einsum("kij,kj->ki", operators, slots)


def _as_map(products: Array, offset: Array | None = None) -> Map:
    if products.ndim > 1:
        return MatrixMap(products.reshape(-1, products.shape[2]), offset)
    return IdentityMap() if len(products) == 1 and products[0] == 1 else CopiesMap(products, offset)


class SlotTimeline(Timeline):
    """Stores plain decisions and forms only the slots that a loss reads."""

    def __init__(self, memory: SlotMemory, dim: int) -> None:
        super().__init__(dim)
        self._memory = memory
        self._decisions = array("d")  # oldest first, end to end
        self._slots = 0
        self._newest = self._before = np.zeros(dim)  # what was played before round 1

    def rest_at(self, decision: Array) -> None:
        self._newest = self._before = decision

    def push(self, decision: Array) -> None:
        self._newest = decision.copy()
        self.rounds += 1
        if (length := self._memory.length) != 1:
            self._decisions.frombytes(decision.tobytes())
            if length and self.rounds > length:
                del self._decisions[: self.dim]

    def history(self, shape: tuple[int, ...]) -> Array:
        slots = shape[0]
        if slots == 1:
            return self._newest.copy()
        if slots != self._slots:
            self._read(slots)
        recent = np.frombuffer(self._decisions).reshape(-1, self.dim)[: -slots - 1 : -1]
        if len(recent) < slots:
            recent = np.concatenate([recent, np.tile(self._before, (slots - len(recent), 1))])
        return recent.flatten() if self._is_copy else _apply(self._products, recent).ravel()

    def lift(self, shape: tuple[int, ...]) -> Map:
        slots = shape[0]
        if slots != self._slots:
            self._read(slots)
        if self.rounds >= slots:
            return self._lift
        products = self._products.copy()
        products[self.rounds :] = 0
        if not self._before.any():
            return _as_map(products)
        return _as_map(products, _as_map(self._products - products).apply(self._before))

    def by_age(self, slope: Array, shape: tuple[int, ...]) -> Array:
        if shape[0] != self._slots:
            self._read(shape[0])
        if self._is_copy:
            return slope.reshape(shape)[: self.rounds]
        products = self._products if self._products.ndim == 1 else self._products.mT
        return _apply(products, slope.reshape(shape))[: self.rounds]

    def shape(self, slots: int | None = None) -> tuple[int, ...]:
        length = self._memory.length
        if length and slots and slots > length:
            raise ValueError(f"slots must be at most the memory's length {length}; got {slots}")
        return (slots or length or self.rounds, self.dim)

    def shape_of(self, given: tuple[int, ...], name: str, flat: bool = False) -> tuple[int, ...]:
        length, dim = self._memory.length, self.dim
        if len(given) == 2 and given[1] == dim and length in (None, given[0]):
            return given
        size = math.prod(given)
        is_vector = size == max(given, default=1)
        slots, left_over = divmod(size, dim)
        unambiguous = is_vector and (flat or dim == 1 or slots == 1)
        if len(given) == 2 and not flat and self._memory._layout_matters(size):
            unambiguous = False  # `dual_norm` would read it the other way, and give a wrong L
        if left_over or not unambiguous or length not in (None, slots):
            raise ValueError(
                f"{name} must fit the history, of shape ({length or 'slots'}, {dim}) with the "
                f"newest slot first; got shape {given}"
            )
        return (slots, dim)

    def _read(self, slots: int) -> None:
        self._slots, self._products = slots, self._memory._products(slots)
        self._lift = _as_map(self._products)
        self._is_copy = self._products.ndim == 1 and bool((self._products == 1).all())
