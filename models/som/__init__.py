"""The self-organizing map. The learning rule is in rule.py."""
