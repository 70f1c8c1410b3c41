import subprocess
import sys


def test_a_linear_game_loads_no_heavy_library():
    code = (
        "import sys, ocolib as oco, ocolib.control, ocolib.experiments, ocolib.performative\n"
        "oco.play(oco.FTRL(oco.FiniteMemory(1), oco.Ball(1)), [oco.LinearLoss(1)]).policy_regret\n"
        "print({'cvxpy', 'sympy', 'matplotlib'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
