"""The part of the Python runtime that lives inside the sandbox.

A keeper forks a worker for each clean run, relays its bytes, and holds it to its limits.
The worker runs programs. Nothing trusts it, because a program can change anything in its own process.
"""
