"""Sayso's helper inside a Python kernel. It is sent as text, so nothing needs to be installed."""
