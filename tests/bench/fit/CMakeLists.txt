pendula_add_python_bench(fit fit.py)
