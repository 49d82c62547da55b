"""The application around the tabs: window, menus, files and preferences."""
