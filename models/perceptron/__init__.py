"""The perceptron. The learning rule is in rule.py."""
