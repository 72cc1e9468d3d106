pendula_add_python_bench(python stiff.py)
