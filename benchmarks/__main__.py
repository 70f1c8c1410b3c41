from . import (
    checker,
    control,
    control_options,
    control_reference,
    control_wrong_model,
    core,
    functions,
    identification,
    radius,
    tracking,
    worst_case,
)

for benchmark in (
    core,
    functions,
    radius,
    tracking,
    control,
    control_options,
    control_reference,
    control_wrong_model,
    identification,
    worst_case,
    checker,
):
    benchmark.main()
    print()
