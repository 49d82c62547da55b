"""This package holds what is around the tabs: the window, menus, files and preferences."""
