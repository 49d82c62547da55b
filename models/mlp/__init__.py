"""The multilayer perceptron. Backpropagation is in rule.py."""
