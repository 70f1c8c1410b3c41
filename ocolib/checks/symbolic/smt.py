"""Writing a sympy relation in SMT-LIB, the language that z3 reads."""

from functools import reduce
from typing import Any, NamedTuple

import sympy as sp

MAX_POWER = 1000
RELATIONS = {"==": "=", "!=": "distinct"}  # the others are spelt as in Python
FUNCTIONS = {
    sp.Abs: "(abs a)",
    sp.sign: "(ite (> a 0) 1.0 (ite (< a 0) (- 1.0) 0.0))",
    sp.floor: "(to_real (to_int a))",
    sp.ceiling: "(- (to_real (to_int (- a))))",
}
ASSUMPTIONS = {
    "positive": "(> {} 0)",
    "nonnegative": "(>= {} 0)",
    "negative": "(< {} 0)",
    "nonpositive": "(<= {} 0)",
    "nonzero": "(distinct {} 0)",
    "even": "(= (mod {} 2) 0)",
    "odd": "(= (mod {} 2) 1)",
    "prime": "(>= {} 2)",
    "composite": "(>= {} 4)",
}


class Truth(NamedTuple):
    """Where a statement is true, and where it is false. Elsewhere it is undefined."""

    true: str
    false: str


def all_of(*conditions: str) -> str:
    return f"(and true {' '.join(conditions)})"


def any_of(*conditions: str) -> str:
    return f"(or false {' '.join(conditions)})"


class Translation:
    """The variables met so far, and what is known of them. Each root is a variable too."""

    def __init__(self) -> None:
        self.variables: dict[Any, str] = {}
        self.facts: list[str] = []

    def problem(self, *conditions: str) -> str:
        """The search for values that meet the facts and the conditions."""
        return "\n".join([*self.facts, f"(assert {all_of(*conditions)})"])

    def statement(self, part: Any) -> Truth:
        """One false part makes an `And` false, so x > 0 guards 1/x there as it does in Python."""
        if part in (sp.true, sp.false):
            return Truth("true", "false") if part else Truth("false", "true")
        if part.is_Relational:
            needs: list[str] = []
            left, right = (self._term(side, needs) for side in part.args)
            holds = f"({RELATIONS.get(part.rel_op, part.rel_op)} {left} {right})"
            return Truth(all_of(*needs, holds), all_of(*needs, f"(not {holds})"))
        if isinstance(part, sp.Not):
            return Truth(*reversed(self.statement(part.args[0])))
        if isinstance(part, sp.And | sp.Or):
            trues, falses = zip(*map(self.statement, part.args))
            if isinstance(part, sp.And):
                return Truth(all_of(*trues), any_of(*falses))
            return Truth(any_of(*trues), all_of(*falses))
        if isinstance(part, sp.Implies):
            hypothesis, conclusion = map(self.statement, part.args)
            true = any_of(hypothesis.false, conclusion.true)
            return Truth(true, all_of(hypothesis.true, conclusion.false))
        if isinstance(part, sp.Equivalent | sp.Xor | sp.ITE):
            return self.statement(part.to_nnf(simplify=False))
        raise ValueError(f"prove cannot read {part} as a relation")

    def _term(self, part: Any, needs: list[str]) -> str:
        """The conditions under which it is defined are added to `needs`."""
        if part.is_Rational:
            return f"({'-' if part < 0 else '+'} (/ {abs(part.p)}.0 {part.q}.0))"
        if part.is_Symbol:
            return self._symbol(part)
        if part.is_Pow and part.exp.is_Rational:
            return self._power(part.base, part.exp, needs)
        if part.is_Add or part.is_Mul:
            terms = " ".join(self._term(argument, needs) for argument in part.args)
            return f"({'+' if part.is_Add else '*'} {terms})"
        if isinstance(part, sp.Max | sp.Min):
            order = ">=" if isinstance(part, sp.Max) else "<="
            choice = f"(let ((a {{}}) (b {{}})) (ite ({order} a b) a b))"
            return reduce(choice.format, [self._term(argument, needs) for argument in part.args])
        if type(part) in FUNCTIONS:
            return f"(let ((a {self._term(part.args[0], needs)})) {FUNCTIONS[type(part)]})"
        if isinstance(part, sp.Piecewise):
            value, defined = "0.0", "false"
            for piece, condition in reversed(part.args):
                applies, own_needs = self.statement(condition), list[str]()
                value = f"(ite {applies.true} {self._term(piece, own_needs)} {value})"
                defined = any_of(all_of(applies.true, *own_needs), all_of(applies.false, defined))
            needs.append(defined)
            return value
        raise ValueError(
            f"prove decides polynomial, rational and radical relations, and {part} is none of "
            "these; try check"
        )

    def _declare(self, key: Any, sort: str) -> str:
        name = self.variables[key] = f"v{len(self.variables)}"
        self.facts.append(f"(declare-const {name} {sort})")
        return name

    def _symbol(self, symbol: Any) -> str:
        if symbol.is_real is False:
            raise ValueError(f"prove is for real numbers, and {symbol} is assumed not to be one")
        if symbol not in self.variables:
            name = self._declare(symbol, "Int" if symbol.is_integer else "Real")
            assumed = [fact for kind, fact in ASSUMPTIONS.items() if getattr(symbol, f"is_{kind}")]
            self.facts += [f"(assert {fact.format(name)})" for fact in assumed]
        name = self.variables[symbol]
        return f"(to_real {name})" if symbol.is_integer else name

    def _power(self, base: Any, exponent: Any, needs: list[str]) -> str:
        if max(abs(exponent.p), exponent.q) > MAX_POWER:
            raise ValueError(f"prove takes powers and roots up to {MAX_POWER}; got {exponent}")
        value = self._term(base, needs)
        if exponent.q > 1:
            needs.append(f"(>= {value} 0)")  # sympy's root of a negative number is complex
            if (key := (base, exponent.q)) not in self.variables:
                root = self._declare(key, "Real")
                is_root = all_of(f"(>= {root} 0)", f"(= {_product(root, exponent.q)} {value})")
                self.facts.append(f"(assert (=> (>= {value} 0) {is_root}))")
            value = self.variables[key]
        if exponent.p < 0:
            needs.append(f"(distinct {value} 0)")
            return f"(/ 1.0 {_product(value, -exponent.p)})"
        return _product(value, exponent.p)


def _product(factor: str, times: int) -> str:
    return f"(let ((a {factor})) (* 1.0{' a' * times}))"
